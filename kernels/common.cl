// The random data of bench/support/pattern.hpp.
#define PERIOD_WORDS 65536u
#define DEFINE_SCRAMBLE(name, type)     \
  type name(type x) {                   \
    x = (x + 1u) * 0x9E3779B1u;         \
    x = (x ^ (x >> 15u)) * 0x85EBCA77u; \
    return x ^ (x >> 13u);              \
  }
DEFINE_SCRAMBLE(scramble, uint)
DEFINE_SCRAMBLE(scramble_lanes, uintv)

uint odd_key(uint index, uint seed) { return scramble(index + seed) | 1u; }

// Vector number `index` of the pattern.
uintv pattern_vector(uint index, uint seed) {
  const uint per_period = PERIOD_WORDS / WIDTH;
  return scramble_lanes(index % per_period * WIDTH + LANES) * odd_key(index / per_period, seed);
}

// A term of a checksum that depends on where each word is, as in bench/support/pattern.hpp.
#define WEIGHED(word, place) (((word) ^ (word) >> 16u) * (2u * (place) + 1u))

// A work-item may keep SUMS running sums, so that its loads needn't wait on one chain of adds.
#ifdef SUMS
uint total_of(const uintv sum[SUMS]) {
  uintv total = 0;
#pragma unroll
  for (uint s = 0; s < SUMS; ++s) total += sum[s];
  return SUM_LANES(total);
}
#endif

// Stores the sum of `value` over the work-group, plus `salt`, plus the group's number, so that no
// group's word can stand for another's. Every item must call it, once; `partial` has GROUP words.
// One word a group keeps results from costing bandwidth.
void store_group_sum(global uint* to, uint value, uint salt, local uint* partial) {
#if GROUP == 1
  *to = value + salt + get_group_id(0);
#else
  const uint item = get_local_id(0);
  partial[item] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
#if GROUP > 32
  if (item < 32) {
    for (uint other = 32; other < GROUP; other += 32) value += partial[item + other];
    partial[item] = value;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  if (item == 0) {
    for (uint other = 1; other < (GROUP < 32 ? GROUP : 32); ++other) value += partial[other];
    *to = value + salt + get_group_id(0);
  }
#endif
}

// The permutation of bench/support/shuffle.hpp, over the numbers up to `mask`.
uint shuffle_bits(uint x, uint mask, uint shift) {
  x = (x * 0x9E3779B1u + 0x7F4A7C15u) & mask;
  x = ((x ^ (x >> shift)) * 0x85EBCA77u) & mask;
  return x ^ (x >> shift);
}
