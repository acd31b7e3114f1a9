// CHAINS chains of EXPRESSION, each with LINKS links in a trip. bench/ops/chain_model.cpp does the
// same on the host.
//
// Where a compiler could merge two links, LINKS is 1 and the loop is not unrolled. Every chain's
// new value is then needed at the end of every trip, and costs at least one instruction.

// The host gives the types of the operands and results, and the unsigned type of each one's size.
typedef VECTOR(X_TYPE) X;
typedef VECTOR(Y_TYPE) Y;
typedef VECTOR(RESULT_TYPE) Result;
typedef VECTOR(SECOND_TYPE) Second;

__attribute__((always_inline)) Result evaluated(X x, Y y, X k, X s, private Second* second) {
  Result stored;
  return EXPRESSION;
}

// One evaluation for each input, by which the host judges accuracy.
kernel FIXED_GROUP void trial(global Result* results, global Second* seconds, global const X* x,
                              global const Y* y, global const X* k, global const X* s) {
  const uint item = get_global_id(0);
  Second second = (Second)(SECOND_TYPE)0;
  results[item] = evaluated(x[item], y[item], k[item], s[item], &second);
  seconds[item] = second;
}

#if RESTORED
// A chain holds plain bits. A wider result is folded first, so that all of it is needed.
typedef VECTOR(UNSIGNED) Chain;
#define FITTED(bits, size) TO(UNSIGNED, size > BITS ? bits ^ bits >> (size / 2) : bits)

// The operand y is the next chain, or x with the bits of s flipped. Were it a constant, its share
// of the work could be done before the loop.
__attribute__((always_inline)) Chain linked(Chain x, Chain y, Chain k, Chain s) {
  const X value = AS(X_TYPE, x);
  Second second = (Second)(SECOND_TYPE)0;
  const Result result =
      evaluated(value, AS(Y_TYPE, TO(Y_UNSIGNED, OWN_Y ? (Chain)(x ^ s) : y)), value, value, &second);
  const VECTOR(RESULT_UNSIGNED) result_bits = AS(RESULT_UNSIGNED, result);
  const VECTOR(SECOND_UNSIGNED) second_bits = AS(SECOND_UNSIGNED, second);
  return FITTED(result_bits, RESULT_BITS) ^ FITTED(second_bits, SECOND_BITS) ^ k;
}
#undef TYPE
#define TYPE UNSIGNED
#define T Chain
#else
#define CALL(x, y) evaluated(x, y, k, s, 0)
__attribute__((always_inline)) T linked(T x, T y, T k, T s) { return LINKED; }
#endif

// The host defines EACH_CHAIN(DO) as DO(0, x1) DO(1, x2) ... DO(last, first). Named variables
// compile faster than an array in unrolled loops.
#define LOAD(c, next) T x##c = inputs[c];
#define LINK(c, next) x##c = linked(x##c, next, k, s);
#define SHOW(c, next) results[c] = x##c;

// NVIDIA's assembler shares integer adds between two pipes by the load of the whole kernel, loop
// or not. So the code after the loop must weigh on both alike: a logic operation and a multiply
// for each chain, and atomics in place of store_group_sum's adds. With plain sums an H100 does
// 86 adds a cycle, not 122.
#define HASH(c, next) hash = (hash ^ FOLDED(AS(UNSIGNED, x##c))) * (HASH_TYPE)149;
#if BITS == 64
#define HASH_TYPE uint
#define FOLDED(bits) TO(uint, bits ^ bits >> 32)
#else
#define HASH_TYPE UNSIGNED
#define FOLDED(bits) bits
#endif

void store_total(global uint* to, uint value, uint salt, local uint* total) {
  if (get_local_id(0) == 0) {
    *total = salt;
    atomic_add(total, get_group_id(0));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(total, value);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) *to = *total;
}

// Told that a group is one item, AMD's compiler would move the chain to the scalar unit.
#if AMD && SERIAL
#undef FIXED_GROUP
#define FIXED_GROUP
#endif

// Work-items up to `last_distinct`, which is a mask, have inputs of their own and show results.
kernel FIXED_GROUP void chains(global uint* sums, global T* results, global const T* inputs,
                               uint2 repeated_scalar, uint last_distinct, uint salt, uint trips) {
  local uint total;
  const uint item = get_global_id(0);
  inputs += (item & last_distinct) * (CHAINS + 1);
  const union {
    uint2 words;
#if WIDTH * BITS == 32
    T value;  // an H100 is half as fast where it must spread a half over a register
#else
    TYPE value;
#endif
  } scalar = {repeated_scalar};
  const T s = scalar.value;
  const T k = inputs[CHAINS];
  EACH_CHAIN(LOAD)

  uint trip = 0;
#pragma unroll 1
  for (; trip < trips; ++trip) {
#if AMD
#pragma unroll LINKS  // without a count, its compiler keeps a loop that has a break
#else
#pragma unroll
#endif
    for (uint link = 0; link < LINKS; ++link) {
      const T first = x0;
#if SERIAL
      LINK(0, x1)
      x1 = first;
#else
      EACH_CHAIN(LINK)
#endif
      // The launch of one trip must show one link's error, before later links hide it.
      if (INEXACT && last_distinct != 0) break;
    }
  }

  if (item <= last_distinct) {
    results += item * CHAINS;
    EACH_CHAIN(SHOW)
  }
  VECTOR(HASH_TYPE) hash = 0;
  EACH_CHAIN(HASH)
  const uintv words = TO(uint, hash);
  store_total(sums + get_group_id(0), SUM_LANES(words) + trip, salt, &total);
}
