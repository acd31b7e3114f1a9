// Local memory in two halves of SLOTS rows. A work-item keeps to its own column, so neighbours hit
// neighbouring banks. Trips alternate between the halves by `one`, which the compiler can't know
// to be 1: it can neither hoist a load nor drop a store as overwritten.

#define HALF (SLOTS * GROUP)
#define COLUMN_IN(trip) (column + ((trip) & one) * HALF)

kernel FIXED_GROUP void read_local(global uint* sums, uint one, uint salt, uint trips) {
  local uintv rows[2 * HALF];
  local uint partial[GROUP];
  local uintv* column = rows + get_local_id(0);
  for (uint slot = 0; slot < 2 * SLOTS; ++slot) {
    column[slot * GROUP] = pattern_vector(slot * GROUP + get_local_id(0), salt + get_group_id(0));
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  uintv sum[SUMS] = {0};
#pragma unroll 1
  for (uint trip = 0; trip < trips; ++trip) {
    local const uintv* from = COLUMN_IN(trip);
#pragma unroll
    for (uint slot = 0; slot < SLOTS; ++slot) sum[slot % SUMS] += from[slot * GROUP];
  }
  store_group_sum(sums + get_group_id(0), total_of(sum), salt, partial);
}

// Each trip stores a new value, so the halves end up holding the count of trips.
kernel FIXED_GROUP void write_local(global uint* sums, uint one, uint salt, uint trips) {
  local uintv rows[2 * HALF];
  local uint partial[GROUP];
  local uintv* column = rows + get_local_id(0);
  for (uint slot = 0; slot < 2 * SLOTS; ++slot) column[slot * GROUP] = 0;

  const uintv rise = pattern_vector(get_local_id(0), salt + get_group_id(0));
  uintv value = 0;
#pragma unroll 1
  for (uint trip = 0; trip < trips; ++trip) {
    local uintv* to = COLUMN_IN(trip);
    value += rise;
#pragma unroll
    for (uint slot = 0; slot < SLOTS; ++slot) to[slot * GROUP] = value;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Weights keep the sum over a power of two of equal values from losing its low bits.
  uintv sum = 0;
  for (uint slot = 0; slot < 2 * SLOTS; ++slot) {
    sum += column[slot * GROUP] * (slot % SLOTS ? 2u : 1u);
  }
  store_group_sum(sums + get_group_id(0), SUM_LANES(sum), salt, partial);
}
