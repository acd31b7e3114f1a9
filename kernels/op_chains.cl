// CHAINS chains of EXPRESSION, each with LINKS links in a trip. bench/ops/chain_model.cpp does the
// same on the host.
//
// Where a compiler could merge two links, LINKS is 1 and the loop is not unrolled. Every chain's
// new value is then needed at the end of every trip, and costs at least one instruction.

T linked(T x, T y, T k, T s) { return EXPRESSION; }

// Work-items up to `last_distinct`, which is a mask, have inputs of their own and show results.
kernel FIXED_GROUP void chains(global uint* sums, global T* results, global const T* inputs,
                               uint2 scalar, uint last_distinct, uint salt, uint trips) {
  local uint partial[GROUP];
  const uint item = get_global_id(0);
  inputs += (item & last_distinct) * (CHAINS + 1);
  const union {
    uint2 words;
    TYPE value;
  } argument = {scalar};
  const T s = argument.value;
  const T k = inputs[CHAINS];
  T x[CHAINS];
#pragma unroll
  for (uint c = 0; c < CHAINS; ++c) x[c] = inputs[c];

  uint trip = 0;
#pragma unroll 1
  for (; trip < trips; ++trip) {
#pragma unroll
    for (uint link = 0; link < LINKS; ++link) {
      const T first = x[0];
#pragma unroll
      for (uint c = 0; c < CHAINS - 1; ++c) x[c] = linked(x[c], x[c + 1], k, s);
      x[CHAINS - 1] = SERIAL ? first : linked(x[CHAINS - 1], first, k, s);
    }
  }

  if (item <= last_distinct) {
#pragma unroll
    for (uint c = 0; c < CHAINS; ++c) results[item * CHAINS + c] = x[c];
  }
  VECTOR(UNSIGNED) sum = 0;
#pragma unroll
  for (uint c = 0; c < CHAINS; ++c) sum += AS(UNSIGNED, x[c]);
#if BITS == 64
  sum += sum >> 32;
#endif
  const uintv words = TO(uint, sum);
  store_group_sum(sums + get_group_id(0), SUM_LANES(words) + trip, salt, partial);
}
