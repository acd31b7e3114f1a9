// A chain of `count` nodes, NODE_WORDS apart, in one cycle: each holds the index of the next in
// shuffled order. One work-item follows it, so each load waits for the one before.

uint node_at(uint place, uint count, uint mask, uint shift) {
  uint node = place % count;
  do node = shuffle_bits(node, mask, shift);
  while (node >= count);
  return node * NODE_WORDS;
}

#define LINK(place) \
  chain[node_at(place, count, mask, shift)] = node_at(place + 1, count, mask, shift)

// Written out, because llvmpipe ignores the hint to unroll and ends long loops early.
#define HOP at = chain[at];
#define HOPS_4 HOP HOP HOP HOP
#define HOPS_16 HOPS_4 HOPS_4 HOPS_4 HOPS_4
#define HOPS_64 HOPS_16 HOPS_16 HOPS_16 HOPS_16
#define HOPS_257 HOPS_64 HOPS_64 HOPS_64 HOPS_64 HOP

// The item's id is 0. With it the address isn't uniform, so AMD's scalar cache stays out of this.
#define CHASE                                                     \
  uint at = start + get_local_id(0);                              \
  _Pragma("unroll 1") for (uint trip = 0; trip < trips; ++trip) { \
    JOIN(HOPS_, HOPS)                                             \
  }                                                               \
  *end = at + salt

// Writes in the order of the walk, so that the caches are left as a lap would leave them.
kernel FIXED_GROUP void link_chain(global uint* chain, uint first_group, uint count, uint mask,
                                   uint shift) {
  const uint place = first_group * GROUP + get_global_id(0);
  if (place < count) LINK(place);
}

kernel void chase_global(global const uint* chain, uint start, uint trips, uint salt,
                         global uint* end) {
  CHASE;
}

#ifdef LOCAL_NODES
kernel void chase_local(uint count, uint mask, uint shift, uint start, uint trips, uint salt,
                        global uint* end) {
  local uint chain[LOCAL_NODES * NODE_WORDS];
  for (uint place = 0; place < count; ++place) LINK(place);
  CHASE;
}
#endif
