// One work-group passes BARRIERS barriers a trip. Each work-item stores a new number before one
// barrier, and loads that of its mirror image before the next, so a result depends on every barrier.
// What is stored doesn't wait for what was loaded, which keeps local memory's latency out of the time.

#define BARRIERS_2                     \
  slots[item] = sent += step;          \
  barrier(CLK_LOCAL_MEM_FENCE);        \
  received += slots[GROUP - 1 - item]; \
  barrier(CLK_LOCAL_MEM_FENCE);
#define BARRIERS_8 BARRIERS_2 BARRIERS_2 BARRIERS_2 BARRIERS_2
#define BARRIERS_16 BARRIERS_8 BARRIERS_8

kernel FIXED_GROUP void pass_barriers(global uint* results, uint step, uint salt, uint trips) {
  local uint slots[GROUP];
  const uint item = get_local_id(0);
  uint sent = scramble(item + salt);
  uint received = 0;
#pragma unroll 1
  for (uint trip = 0; trip < trips; ++trip) {
    JOIN(BARRIERS_, BARRIERS)
  }
  results[item] = received + sent;
}
