// One work-item runs a chain of dependent one-cycle operations. `flip` is 0, so the result counts
// the links; the compiler can't know that, and can't shorten adds that alternate with xors.

// Not a loop, which a compiler may decline to unroll.
#define EIGHT_TIMES(link) link link link link link link link link

ulong cycle_counter(void) {
  ulong cycles = 0;
#if NVIDIA
  __asm__ volatile("mov.u64 %0, %%clock64;" : "=l"(cycles));
#endif
  return cycles;
}

kernel FIXED_GROUP void reference(global ulong* out, uint x, uint step, uint flip, uint trips) {
  const ulong begin = cycle_counter();
#pragma unroll 1
  for (uint trip = 0; trip < trips; ++trip) {
    EIGHT_TIMES(EIGHT_TIMES(EIGHT_TIMES(x = (x + step) ^ flip;)))
  }
  out[0] = x;
  out[1] = cycle_counter() - begin;
}

// See Fixture::leadInEachLaunch.
kernel FIXED_GROUP void lead_in(uint unused) {}
