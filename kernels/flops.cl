// CHAINS independent chains of x = x * a + a on vectors of REAL. a is 1, which the compiler
// can't know, so each chain ends exactly at its start plus the multiply-adds that it went through.
// With a third operand an H100 stops at 92% of its fp64 rate.

typedef VECTOR(REAL) realv;

kernel FIXED_GROUP void multiply_add(global uint* out, float one, uint salt, uint trips) {
  const realv a = one;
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
      for (uint c = 0; c < CHAINS; ++c) x[c] = FORM(x[c], a, a);
    }
  }

  uintv sum = 0;
#pragma unroll
  for (uint c = 0; c < CHAINS; ++c) sum += JOIN(convert_, VECTOR(uint))(x[c]);
  out[get_global_id(0)] = SUM_LANES(sum) + salt;
}
