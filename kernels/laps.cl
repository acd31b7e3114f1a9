// A ring of `tiles` tiles, each laid out as in gmem.cl. Work-groups start `hop` places apart, and
// each reads TILES_PER_TRIP in every trip. There are ORDERS ways round, each with its own stride;
// strides share no factor with `tiles`, so every way meets every tile once a lap.

kernel FIXED_GROUP void read_laps(global const uintv* restrict data, uint tiles, uint first,
                                  uint hop, uint trips, uint salt, global uint* restrict sums) {
  local uint partial[GROUP];
  const uint group = get_group_id(0);
  const uint stride = ORDERS == 1 ? 1 : (scramble(group) % ORDERS * 6 + 1) % tiles;
  uint tile = (first + group * hop) % tiles * stride % tiles;
  global const uintv* column = data + get_local_id(0);
  uintv sum[SUMS] = {0};
#pragma unroll 1
  for (uint trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (uint taken = 0; taken < TILES_PER_TRIP; ++taken) {
      global const uintv* from = column + tile * (size_t)(GROUP * RUNS * STEPS);
      for (size_t step = 0; step < STEPS; ++step) {
#pragma unroll
        for (size_t run = 0; run < RUNS; ++run) {
          sum[run % SUMS] += from[(run * STEPS + step) * GROUP];
        }
      }
      tile += stride;
      tile = min(tile, tile - tiles);
    }
  }
  store_group_sum(sums + group, total_of(sum), salt, partial);
}
