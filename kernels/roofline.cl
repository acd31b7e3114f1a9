// Tiles of `steps` * CHAINS * GROUP vectors of floats. Every value is read once and goes through
// `rounds` * LINKS multiply-adds. Values lie between 2^23 and 2^24, and `one` is 1, so each
// multiply-add adds exactly 1 to a value's bits: their sum counts the data and the arithmetic.
// The chains share out STREAMS parts of the tile, which are walked side by side.

typedef VECTOR(float) floatv;

#define STEP (CHAINS / STREAMS * GROUP)
#define FOR_EACH_CHAIN _Pragma("unroll") for (uint c = 0; c < CHAINS; ++c)

// Noise of the place in the block plus noise of the block, as in bench/roofline.cpp.
kernel FIXED_GROUP void fill_floats(global uintv* data, uint first_block, uint vectors) {
  const uint block = first_block + get_group_id(0);
  global uintv* to = data + block * (size_t)vectors;
  const uint base = as_uint(0x1p23f) + (scramble(~block) >> NOISE_SHIFT);
  for (uint place = get_local_id(0); place < vectors; place += GROUP) {
    to[place] = base + (scramble_lanes(place * WIDTH + LANES) >> NOISE_SHIFT);
  }
}

#define MIXED_KERNEL(FORM)                                                                       \
  kernel FIXED_GROUP void mixed_##FORM(global const floatv* restrict data, uint first_tile,      \
                                       uint steps, float one, uint rounds, uint salt,            \
                                       global uint* restrict sums) {                             \
    local uint partial[GROUP];                                                                   \
    const size_t tile = first_tile + get_group_id(0);                                            \
    global const floatv* from = data + tile * steps * (CHAINS * GROUP) + get_local_id(0);        \
    const floatv a = one;                                                                        \
    uintv sum = 0;                                                                               \
    for (uint step = 0; step < steps; ++step, from += STEP) {                                    \
      floatv x[CHAINS];                                                                          \
      FOR_EACH_CHAIN x[c] = from[c % STREAMS * steps * STEP + c / STREAMS * GROUP];              \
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
