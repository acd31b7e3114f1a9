// In each trip a work-item takes one of 128 branches, and neighbours take `ways` different ones.
// Each branch is a loop of its own, because a compiler would turn straight code that differs only
// in a constant into a table and one branch. `flip` is 0, as in reference.cl. No constant is
// small enough for a shorter instruction than the others get.

#define LINK(way) x = (x + (1001u + 2u * (way))) ^ flip;
#define LINKS_2(way) LINK(way) LINK(way)
#define LINKS_8(way) LINKS_2(way) LINKS_2(way) LINKS_2(way) LINKS_2(way)

#define BRANCH(way)                                                                                \
  case way:                                                                                        \
    _Pragma("unroll 1") for (uint round = 0; round < rounds; ++round) { JOIN(LINKS_, LINKS)(way) } \
    break;
#define BRANCHES_4(way) BRANCH(way) BRANCH(way + 1) BRANCH(way + 2) BRANCH(way + 3)
#define BRANCHES_16(way) \
  BRANCHES_4(way) BRANCHES_4(way + 4) BRANCHES_4(way + 8) BRANCHES_4(way + 12)
#define BRANCHES_64(way) \
  BRANCHES_16(way) BRANCHES_16(way + 16) BRANCHES_16(way + 32) BRANCHES_16(way + 48)

kernel FIXED_GROUP void diverge(global uint* results, uint ways, uint rounds, uint flip, uint salt,
                                uint trips) {
  const uint item = get_local_id(0);
  uint x = scramble(item + salt);
#pragma unroll 1
  for (uint trip = 0; trip < trips; ++trip) {
    switch ((item + trip) & (ways - 1)) {
      BRANCHES_64(0)
      BRANCHES_64(64)
    }
  }
  results[item] = x;
}
