// Comes before the instruction table's kernels: what an expression can use. T is WIDTH lanes of
// TYPE, which has BITS bits, as UNSIGNED does.

// The host's references round after every operation.
#pragma OPENCL FP_CONTRACT OFF

#define HALF_BY_STORAGE 0
#define HALF_BY_EXTENSION 1
#define HALF_BY_PTX 2

typedef VECTOR(TYPE) T;
#define ZERO ((T)(TYPE)0)
#define ONE ((T)(TYPE)1)

// NVIDIA has no as_half.
#if HALF_SUPPORT == HALF_BY_PTX
#define AS(type, v) __builtin_astype((v), VECTOR(type))
#else
#define AS(type, v) JOIN(as_, VECTOR(type))(v)
#endif

#define SATURATED(type, v) JOIN(JOIN(convert_, VECTOR(type)), _sat)(v)
#define RELU(type, v) ((v) > (type)0 ? (v) : (VECTOR(type))(type)0)

#if WIDTH == 1
#define TO(type, v) ((type)(v))
// Two ushorts would be promoted to int, and overflow it.
#define PRODUCT(a, b) (1u * (a) * (b))
// All ones where a relation holds, as a vector's is already.
#define MASK(relation) (-(relation))
#else
#define TO(type, v) JOIN(convert_, VECTOR(type))(v)
#define PRODUCT(a, b) ((a) * (b))
#define MASK(relation) (relation)
#endif

#if IS_REAL
#define IS_NEGATIVE(v) TO(SIGNED, (v) < ZERO)
#else
#define IS_NEGATIVE(v) TO(SIGNED, AS(SIGNED, v) < (SIGNED)0)
#endif

uintv bits_of_bf16(VECTOR(float) value) {
  const uintv bits = AS(uint, value);
  return (bits + 0x7FFFu + (bits >> 16 & 1u)) >> 16;
}

// A half in the low bits of each lane.
#if HOLDS_HALF && HALF_SUPPORT == HALF_BY_STORAGE
VECTOR(float) half_from(uintv bits) {
  const VECTOR(ushort) stored = TO(ushort, bits);
  return VECTOR(vload_half)(0, (const private half*)&stored);
}

uintv stored_half(VECTOR(float) value) {
  VECTOR(ushort) stored;
  VECTOR(vstore_half)(value, 0, (private half*)&stored);
  return TO(uint, stored);
}
#define BITS_OF_HALF(v) stored_half(TO(float, v))
#elif HOLDS_HALF
#define half_from(bits) AS(half, TO(ushort, bits))
#define BITS_OF_HALF(v) TO(uint, AS(ushort, TO(half, v)))
#endif

// NVIDIA's compiler has the operators of half2 but none of its functions.
#if IS_HALF && HALF_SUPPORT == HALF_BY_PTX && WIDTH == 2
#define WORD(v) __builtin_astype((v), uint)
#define WIDENED(v) (float2)((float)(v).x, (float)(v).y)
half2 narrowed(float2 v) { return (half2)((half)v.x, (half)v.y); }

half2 ptx_fma(half2 a, half2 b, half2 c) {
  uint result;
  __asm__("fma.rn.f16x2 %0, %1, %2, %3;"
      : "=r"(result)
      : "r"(WORD(a)), "r"(WORD(b)), "r"(WORD(c)));
  return AS(half, result);
}

#define DEFINE_EXTREME(name)                                                        \
  half2 ptx_##name(half2 a, half2 b) {                                              \
    uint result;                                                                    \
    __asm__(#name ".f16x2 %0, %1, %2;" : "=r"(result) : "r"(WORD(a)), "r"(WORD(b)));    \
    return AS(half, result);                                                        \
  }

#if NVIDIA >= 80
DEFINE_EXTREME(min)
DEFINE_EXTREME(max)
#define min ptx_min
#define max ptx_max
#else
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#endif

#define fma ptx_fma
#undef IS_NEGATIVE
#define IS_NEGATIVE(v) ((v) < ZERO)
#define select(a, b, mask) ((mask) ? (b) : (a))
#define fabs(v) AS(half, WORD(v) & 0x7FFF7FFFu)
#define mix(a, b, share) ptx_fma((b) - (a), share, a)
#define sqrt(v) narrowed(sqrt(WIDENED(v)))
#define rsqrt(v) narrowed(rsqrt(WIDENED(v)))
#define exp(v) narrowed(exp(WIDENED(v)))
#define log(v) narrowed(log(WIDENED(v)))
#define sin(v) narrowed(sin(WIDENED(v)))
#endif
