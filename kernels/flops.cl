// CHAINS independent chains of x = x * a + b on vectors of REAL. a and b are 1, which the compiler
// can't know, so each chain ends exactly at its start plus the multiply-adds that it went through.

typedef VECTOR(REAL) realv;

#if FORM == 0
#define STEP(x) fma(x, a, b)
#elif FORM == 1
#define STEP(x) mad(x, a, b)
#elif FORM == 2
#define STEP(x) fma(x, a, a)
#elif FORM == 3
#define STEP(x) fma(a, b, x)
#elif FORM == 4
#define STEP(x) fma(x, a, (realv)1)
#endif

kernel FIXED_GROUP void multiply_add(global uint* out, float factor, float addend, uint salt,
                                     uint trips) {
  const realv a = factor;
  const realv b = addend;
  // Chains and lanes start apart, or the compiler would compute one for all.
  const uint start = (get_global_id(0) + salt) & START_MASK;
  realv x[CHAINS];
#pragma unroll
  for (uint c = 0; c < CHAINS; ++c) x[c] = JOIN(convert_, VECTOR(REAL))(start + c * WIDTH + LANES);

#pragma unroll 1
  for (uint trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (uint link = 0; link < LINKS; ++link) {
#pragma unroll
      for (uint c = 0; c < CHAINS; ++c) x[c] = STEP(x[c]);
    }
  }

  uintv sum = 0;
#pragma unroll
  for (uint c = 0; c < CHAINS; ++c) sum += JOIN(convert_, VECTOR(uint))(x[c]);
  out[get_global_id(0)] = SUM_LANES(sum) + salt;
}
