// One work-item runs a chain of dependent one-cycle operations. `flip` is 0, so the result counts
// the links; the compiler can't know that, and can't shorten adds that alternate with xors.

ulong cycle_counter(void) {
  ulong cycles = 0;
#if NVIDIA
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles));
#endif
  return cycles;
}

kernel FIXED_GROUP void reference(global ulong* out, uint x, uint step, uint flip, uint trips) {
  const ulong begin = cycle_counter();
#pragma unroll 1
  for (uint trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (uint link = 0; link < LINKS; ++link) x = (x + step) ^ flip;
  }
  out[0] = x;
  out[1] = cycle_counter() - begin;
}
