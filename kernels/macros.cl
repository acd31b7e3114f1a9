// Comes before every kernel. Each is specialised with -D; WIDTH is its vector width.

#ifndef WIDTH
#define WIDTH 1
#endif

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

#if WIDTH == 1
#define VECTOR(type) type
#else
#define VECTOR(type) JOIN(type, WIDTH)
#endif
typedef VECTOR(uint) uintv;

#define SUM_LANES1(v) (v)
#define SUM_LANES2(v) ((v).s0 + (v).s1)
#define SUM_LANES4(v) SUM_LANES2((v).lo + (v).hi)
#define SUM_LANES8(v) SUM_LANES4((v).lo + (v).hi)
#define SUM_LANES16(v) SUM_LANES8((v).lo + (v).hi)
#define SUM_LANES JOIN(SUM_LANES, WIDTH)

#define LANES1 0u
#define LANES2 (uint2)(0, 1)
#define LANES4 (uint4)(0, 1, 2, 3)
#define LANES8 (uint8)(0, 1, 2, 3, 4, 5, 6, 7)
#define LANES16 (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define LANES JOIN(LANES, WIDTH)

// 1 in each lane where a comparison holds, and 0 in the others.
#define ONE_IF(comparison) (JOIN(convert_, VECTOR(uint))(comparison) & 1u)

#define FIXED_GROUP __attribute__((reqd_work_group_size(GROUP, 1, 1)))

// A plain store first reads the line that it replaces, which halves a CPU's rate.
#if STREAMING && defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store)
#define STORE(value, to) __builtin_nontemporal_store(value, to)
#endif
#endif
#ifndef STORE
#define STORE(value, to) *(to) = (value)
#endif
