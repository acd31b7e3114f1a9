// Local memory in two halves of SLOTS rows. A work-item keeps to its own column, so neighbours hit
// neighbouring banks. Trips alternate between the halves by `one`, which the compiler can't know
// to be 1: it can neither hoist a load nor drop a store as overwritten.

#define ROW(slot) ((slot) * GROUP)
#define HALF (SLOTS * GROUP)
#define COLUMN_IN(trip) (column + ((trip) & one) * HALF)

// A CPU's group has one work-item, so its slots are neighbours. Unless KEEP_APART forbids it, the
// compiler merges narrow accesses to them into wide ones.
#if KEEP_APART
#define TIMED volatile
#else
#define TIMED
#endif

#define FOR_EACH_SLOT _Pragma("unroll 1") for (uint slot = 0; slot < 2 * SLOTS; ++slot)
#define PATTERN_AT(slot) pattern_vector((slot) * GROUP + get_local_id(0), salt + get_group_id(0))

// A CPU's groups take turns in the same few addresses, and each would pay for this on its own.
#define CHECKS_PLACES (GROUP > 1 || get_group_id(0) % 8 == 0)

// Added to a group's sum, so that a word that is out of place spoils it.
uint count_misplaced(volatile local const uintv* column, uint salt) {
  uintv misplaced = 0;
  FOR_EACH_SLOT misplaced += ONE_IF(column[ROW(slot)] != PATTERN_AT(slot));
  return SUM_LANES(misplaced);
}

kernel FIXED_GROUP void read_local(global uint* sums, uint one, uint salt, uint trips) {
  local uintv rows[2 * HALF];
  local uint partial[GROUP];
  local uintv* column = rows + get_local_id(0);
  FOR_EACH_SLOT column[ROW(slot)] = PATTERN_AT(slot);
  barrier(CLK_LOCAL_MEM_FENCE);

  uintv sum[SUMS] = {0};
#pragma unroll 1
  for (uint trip = 0; trip < trips; ++trip) {
    TIMED local const uintv* from = COLUMN_IN(trip);
#pragma unroll
    for (uint slot = 0; slot < SLOTS; ++slot) sum[slot % SUMS] += from[ROW(slot)];
  }
  const uint misplaced = CHECKS_PLACES ? count_misplaced(column, salt) : 0;
  store_group_sum(sums + get_group_id(0), total_of(sum) + misplaced, salt, partial);
}

// Each trip stores a new value, so the halves end up holding those of the last two trips.
kernel FIXED_GROUP void write_local(global uint* sums, uint one, uint salt, uint trips) {
  local uintv rows[2 * HALF];
  local uint partial[GROUP];
  local uintv* column = rows + get_local_id(0);
  for (uint slot = 0; slot < 2 * SLOTS; ++slot) column[ROW(slot)] = 0;

  const uintv rise = pattern_vector(get_local_id(0), salt + get_group_id(0));
  uintv value = 0;
#pragma unroll 1
  for (uint trip = 0; trip < trips; ++trip) {
    TIMED local uintv* to = COLUMN_IN(trip);
    value += rise;
#pragma unroll
    for (uint slot = 0; slot < SLOTS; ++slot) to[ROW(slot)] = value;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  uintv wrong = 0;
  FOR_EACH_SLOT {
    const uint trips_since = slot / SLOTS == trips % 2;
    wrong += ONE_IF(column[ROW(slot)] != rise * (trips - trips_since));
  }
  uint sum = SUM_LANES(value + wrong);
  // A half's slots all hold one value, which two that are the same memory would too.
  if (CHECKS_PLACES) {
    FOR_EACH_SLOT column[ROW(slot)] = PATTERN_AT(slot);
    sum += count_misplaced(column, salt);
  }
  store_group_sum(sums + get_group_id(0), sum, salt, partial);
}
