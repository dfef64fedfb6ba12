// What the fused C loops are written in. The file that includes this defines STORED_BITS,
// the width of an array's elements, and COLUMNS, which is 0 if all elements are one row.

#include <immintrin.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

#if STORED_BITS == 64
typedef double Real, Stored;
#define SUFFIX ""
#define BUILTIN(name) __builtin_##name
#else
typedef float Real;
#define SUFFIX "f"
#define BUILTIN(name) __builtin_##name##f
#endif

#if STORED_BITS == 32
typedef float Stored;
#endif

#if STORED_BITS == 16
typedef uint16_t Stored; // a BFloat16

INLINE Real widen(Stored x) {
	uint32_t bits = (uint32_t)x << 16;
	Real y;
	memcpy(&y, &bits, sizeof y);
	return y;
}

INLINE Stored narrow(Real x) {
	uint32_t bits;
	memcpy(&bits, &x, sizeof bits);
	return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}
#else
#define widen(x) (x)
#define narrow(x) (x)
#endif

#ifdef __AVX512F__
#define VECTOR_BYTES 64
#else
#define VECTOR_BYTES 32
#endif
enum { LANES = VECTOR_BYTES / sizeof(Real), ACCUMULATORS = 4 * LANES };

// glibc declares its vector functions only under -ffast-math, which would also let gcc estimate quotients and roots.
#define LIBMVEC(name) __attribute__((simd("notinbranch"), const, nothrow)) Real op_##name(Real) __asm__(#name SUFFIX);
LIBMVEC(exp) LIBMVEC(log) LIBMVEC(log1p) LIBMVEC(sin) LIBMVEC(cos) LIBMVEC(asin) LIBMVEC(tanh) LIBMVEC(erf) LIBMVEC(erfc)

#define op_constant(x) ((Real)(x))
#define op_add(x, y) ((x) + (y))
#define op_sub(x, y) ((x) - (y))
#define op_mul(x, y) ((x) * (y))
#define op_div(x, y) ((x) / (y))
#define op_neg(x) (-(x))
#define op_less(x, y) ((x) < (y))
#define op_where(condition, x, y) ((condition) ? (x) : (y))
#define op_max BUILTIN(fmax)
#define op_min BUILTIN(fmin)
#define op_abs BUILTIN(fabs)
#define op_sqrt BUILTIN(sqrt)
#define op_rsqrt(x) (1 / op_sqrt(x))
#define op_normcdf(x) (op_erfc((x) * (Real)-0.70710678118654752) / 2)

// What a reduction starts from.
#define start_add ((Real)0)
#define start_max ((Real)-__FLT_MAX__)
