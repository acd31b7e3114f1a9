// Each work-item adds its own odd number to a counter, ADDS times a trip. Counters are `spread`
// words apart, so 0 gives all items the same one. The compiler knows neither that nor `zero`, so it
// can't have one item add for its neighbours, or merge an item's adds.

#ifdef ADDS
#define ADD_TO(counter)                                           \
  const uint addend = odd_key(get_global_id(0), salt);            \
  _Pragma("unroll 1") for (uint trip = 0; trip < trips; ++trip) { \
    _Pragma("unroll") for (uint add = 0; add < ADDS; ++add) {     \
      atomic_add(counter + add * zero, addend);                   \
    }                                                             \
  }

kernel FIXED_GROUP void add_global(global uint* counters, uint spread, uint zero, uint salt,
                                   uint trips){ADD_TO(counters + get_global_id(0) * spread)}

kernel FIXED_GROUP
    void add_local(global uint* sums, uint spread, uint zero, uint salt, uint trips) {
  local uint counters[GROUP];
  local uint partial[GROUP];
  counters[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  ADD_TO(counters + get_local_id(0) * spread)
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint item = get_local_id(0);
  store_group_sum(sums + get_group_id(0), WEIGHED(counters[item], item), salt, partial);
}
#else
// One work-item goes round COUNTERS counters, SPREAD words apart, with one atomic on each. Every
// operand comes from the result before it. The last word of `words` holds the first operand, and
// gets the last. The item's id is 0, and keeps a compiler from having one item act for a sub-group.

#if BITS == 64
typedef ulong word;
#define EXCHANGE atom_cmpxchg
#else
typedef uint word;
#define EXCHANGE atomic_cmpxchg
#endif

// A CPU's driver may make plain loads and stores of local atomics, and a load doesn't wait for an
// operand. There the address depends on the last result too, through `zero`.
#define AT(counter) counter + (ADDRESS_WAITS ? x & zero : 0)

#if EXCHANGES
// The counters start `step` apart, so each exchange finds what it expects.
#define ACT_ON(counter) x = EXCHANGE(AT(counter), x, x + COUNTERS * step) + step;
#else
#define ACT_ON(counter) x = atomic_add(AT(counter), x);
#endif
#define ACT_ON_2(first) ACT_ON(first) ACT_ON(first + SPREAD)
#define ACT_ON_4(first) ACT_ON_2(first) ACT_ON_2(first + 2 * SPREAD)
#define ACT_ON_8(first) ACT_ON_4(first) ACT_ON_4(first + 4 * SPREAD)

// With all of them unrolled, Intel's compiler keeps every address, and runs out of registers.
#define GO_ROUND(counters)                                        \
  word x = words[COUNTERS * SPREAD];                              \
  _Pragma("unroll 1") for (uint trip = 0; trip < trips; ++trip) { \
    _Pragma("unroll 1") for (uint c = 0; c < COUNTERS; c += UNROLLED) { \
      JOIN(ACT_ON_, UNROLLED)(counters + get_local_id(0) + c * SPREAD) \
    } \
  }                                                               \
  words[COUNTERS * SPREAD] = x

kernel void chain_global(global word* words, word step, word zero, uint trips) { GO_ROUND(words); }

kernel void chain_local(global word* words, word step, word zero, uint trips) {
  local word counters[COUNTERS * SPREAD];
  for (uint c = 0; c < COUNTERS * SPREAD; ++c) counters[c] = words[c];
  GO_ROUND(counters);
  for (uint c = 0; c < COUNTERS * SPREAD; ++c) words[c] = counters[c];
}
#endif
