// One sub-group repeats a collective operation on its own results. bench/execution/collective.cpp
// works out the same on the host.

#if BY_PTX
#define LANE_COUNT 32u
#define LANE ((uint)get_local_id(0))

uint broadcast(uint x, uint lane) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(x) : "r"(lane));
  return x;
}

#define EACH_DISTANCE(DO) DO(1) DO(2) DO(4) DO(8) DO(16)
#define ADD_FROM_BELOW(distance)                                                          \
  __asm__ volatile(                                                                       \
      "{ .reg .b32 other; .reg .pred there; shfl.sync.up.b32 other|there, %0, " #distance \
      ", 0, 0xffffffff; @there add.u32 %0, %0, other; }"                                  \
      : "+r"(x));
#define ADD_FROM_ACROSS(distance)                                                \
  __asm__ volatile("{ .reg .b32 other; shfl.sync.bfly.b32 other, %0, " #distance \
                   ", 31, 0xffffffff; add.u32 %0, %0, other; }"                  \
                   : "+r"(x));

uint scan(uint x) {
  EACH_DISTANCE(ADD_FROM_BELOW)
  return x;
}

uint reduce(uint x) {
#if HAS_REDUX
  __asm__ volatile("redux.sync.add.u32 %0, %0, 0xffffffff;" : "+r"(x));
#else
  EACH_DISTANCE(ADD_FROM_ACROSS)
#endif
  return x;
}
#else
#define LANE_COUNT get_sub_group_size()
#define LANE get_sub_group_local_id()
#define broadcast sub_group_broadcast
#define scan sub_group_scan_inclusive_add
#define reduce sub_group_reduce_add
#endif

// An add makes the values differ again, or a compiler would have nothing left to exchange.
#define REDUCE x += reduce(x);
#define SCAN x = scan(x);
#define BROADCAST x = broadcast(x, source) + own;
#define TIMES_4(link) link link link link
#define TIMES_32(link) TIMES_4(TIMES_4(link link))

// Word 0 of the results is the size of the sub-group, and the lanes' values follow. In a larger
// work-group, with no trips, this only tells that size.
kernel void repeat_collective(global uint* results, uint source, uint salt, uint trips) {
  const uint own = odd_key(LANE, salt);
  uint x = own;
#pragma unroll 1
  for (uint trip = 0; trip < trips; ++trip) {
    JOIN(TIMES_, LINKS)(OPERATION)
  }
  if (get_local_id(0) == 0) results[0] = LANE_COUNT;
  if (get_local_id(0) < LANE_COUNT) results[1 + get_local_id(0)] = x;
}
