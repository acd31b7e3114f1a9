// One work-item runs a loop of straight code. The host defines LOOP_BODY as numbered stretches, each
// of which is BLOCK several times over. A block has 8 instructions for each of 8 independent
// chains, so that fetching them sets the pace.

#define EACH_CHAIN(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)

#ifdef STEP
// For a CPU. On x86 an operation on a 64-bit register and a 32-bit constant takes 7 bytes, and on
// arm64 each of these constants fits in its instruction. A block adds STEP. `zero` hides from the
// compiler that its last instructions undo those before them.
#define ADD_STEP(c) x##c += STEP;
#define FLIP_OUTER(c) x##c ^= 0x0FFFFF00;
#define ADD_INNER(c) x##c += 0x123000;
#define FLIP_INNER(c) x##c ^= 0x7FFFE000;
#define ADD_ZERO(c) x##c += zero;
#define SUBTRACT_INNER(c) x##c -= 0x123000;
#define THERE EACH_CHAIN(FLIP_OUTER) EACH_CHAIN(ADD_INNER) EACH_CHAIN(FLIP_INNER)
#define BACK EACH_CHAIN(FLIP_INNER) EACH_CHAIN(SUBTRACT_INNER) EACH_CHAIN(FLIP_OUTER)
#define BLOCK EACH_CHAIN(ADD_STEP) THERE EACH_CHAIN(ADD_ZERO) BACK

// LLVM makes vectors of chains that outlive a basic block, and its time grows with the square of a
// block's length. So the chains begin and end in stretches, behind branches that are never taken.
#define START(c) ulong x##c = start + 8 * stretch + c;
#define FINISH(c) hash = 3 * hash + x##c;
#define STRETCH(number, blocks) \
  if (start != never + number) { \
    const ulong stretch = number; \
    EACH_CHAIN(START) blocks EACH_CHAIN(FINISH) \
  }

kernel FIXED_GROUP void run_integers(global ulong* result, ulong zero, ulong never, uint salt, uint trips) {
  ulong hash = 0;
#pragma unroll 1
  for (ulong start = salt; start < (ulong)salt + trips; ++start) {
    LOOP_BODY
  }
  *result = hash;
}
#else
// For a GPU. A block adds 8.
#ifdef __AMDGCN__
// In assembly, or CDNA would get one packed instruction for two chains. A block is one statement,
// because the compiler's time grows with the square of their number.
#define COUNT(c) "v_fma_f32 %" #c ", %" #c ", %8, %9\n\t"
#define OPERANDS \
  "+&v"(x0), "+&v"(x1), "+&v"(x2), "+&v"(x3), "+&v"(x4), "+&v"(x5), "+&v"(x6), "+&v"(x7)
#define BLOCK __asm__(EIGHT_LINKS : OPERANDS : "s"(one), "v"(step));
#else
#define COUNT(c) x##c = fma(x##c, one, step);
#define BLOCK EIGHT_LINKS
#endif
#if INTEL  // whose instructions shrink to 8 bytes unless they hold a long constant
#define RISE(c) x##c += 4097.0f;
#define FALL(c) x##c -= 4095.0f;
#define TWO_LINKS EACH_CHAIN(RISE) EACH_CHAIN(FALL)
#else
#define TWO_LINKS EACH_CHAIN(COUNT) EACH_CHAIN(COUNT)
#endif
#define EIGHT_LINKS TWO_LINKS TWO_LINKS TWO_LINKS TWO_LINKS
#define STRETCH(number, blocks) blocks

// The item's id is 0, which keeps the chains off AMD's scalar unit.
#define START(c) float x##c = (scramble(salt + c) >> 16) + (uint)get_local_id(0);
#define FINISH(c) results[c] = x##c;

#if INTEL  // a wider sub-group would take two instructions for each
__attribute__((intel_reqd_sub_group_size(16)))
#endif
kernel void run_floats(global uint* results, float one, float step, uint salt, uint trips) {
  EACH_CHAIN(START)
#pragma unroll 1
  for (uint trip = 0; trip < trips; ++trip) {
    LOOP_BODY
  }
  EACH_CHAIN(FINISH)
}
#endif
