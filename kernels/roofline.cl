// Tiles of STEPS * CHAINS * GROUP vectors of floats. Every value is read once and goes through
// `rounds` * LINKS multiply-adds. Values lie between 2^23 and 2^24, and `one` is 1, so each
// multiply-add adds exactly 1 to a value's bits: their sum counts the data and the arithmetic.

typedef VECTOR(float) floatv;

#define TILE_VECTORS (STEPS * CHAINS * GROUP)
#define TILE (first_tile + (uint)get_group_id(0))
#define FOR_EACH_CHAIN _Pragma("unroll") for (uint c = 0; c < CHAINS; ++c)

// Noise of the place in the tile plus noise of the tile, as in bench/roofline.cpp.
kernel FIXED_GROUP void fill_floats(global uintv* data, uint first_tile) {
  global uintv* tile = data + TILE * (size_t)TILE_VECTORS;
  const uint base = as_uint(0x1p23f) + (scramble(~TILE) >> NOISE_SHIFT);
  for (uint place = get_local_id(0); place < TILE_VECTORS; place += GROUP) {
    tile[place] = base + (scramble_lanes(place * WIDTH + LANES) >> NOISE_SHIFT);
  }
}

#define MIXED_KERNEL(FORM)                                                                       \
  kernel FIXED_GROUP void mixed_##FORM(global const floatv* restrict data, uint first_tile,      \
                                       float one, uint rounds, uint salt,                        \
                                       global uint* restrict sums) {                             \
    local uint partial[GROUP];                                                                   \
    global const floatv* from = data + TILE * (size_t)TILE_VECTORS + get_local_id(0);            \
    const floatv a = one;                                                                        \
    uintv sum = 0;                                                                               \
    for (uint step = 0; step < STEPS; ++step, from += CHAINS * GROUP) {                          \
      floatv x[CHAINS];                                                                          \
      FOR_EACH_CHAIN x[c] = from[c * GROUP];                                                     \
      _Pragma("unroll 1") for (uint round = 0; round < rounds; ++round) {                        \
        _Pragma("unroll") for (uint link = 0; link < LINKS; ++link) {                            \
          FOR_EACH_CHAIN x[c] = FORM(x[c], a, a);                                                \
        }                                                                                        \
      }                                                                                          \
      FOR_EACH_CHAIN sum += JOIN(as_, VECTOR(uint))(x[c]);                                       \
    }                                                                                            \
    store_group_sum(sums + get_group_id(0), SUM_LANES(sum), salt, partial);                      \
  }
MIXED_KERNEL(fma)
MIXED_KERNEL(mad)
