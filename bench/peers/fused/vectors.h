// The same operations on vectors of float32, for short rows, which gcc does not vectorize well by itself.
//
// A block is LANES rows. Its elements are COLUMNS vectors, in the order of memory,
// and a value for each of its rows is one vector.

typedef float Vector __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
typedef int Integers __attribute__((vector_size(VECTOR_BYTES)));

#ifdef __AVX512F__
#define INTRINSIC(name) _mm512_##name##_ps
#define VECTOR_LIBMVEC(name) __attribute__((const)) Vector vector_##name(Vector) __asm__("_ZGVeN16v_" #name "f");
#define LANE_NUMBERS ((Integers){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
#else
#define INTRINSIC(name) _mm256_##name##_ps
#define VECTOR_LIBMVEC(name) __attribute__((const)) Vector vector_##name(Vector) __asm__("_ZGVdN8v_" #name "f");
#define LANE_NUMBERS ((Integers){0, 1, 2, 3, 4, 5, 6, 7})
#endif

VECTOR_LIBMVEC(exp) VECTOR_LIBMVEC(log)

#define vector_constant INTRINSIC(set1)
#define vector_add op_add
#define vector_sub op_sub
#define vector_mul op_mul
#define vector_div op_div
#define vector_neg op_neg
#define vector_max INTRINSIC(max)
#define vector_sqrt INTRINSIC(sqrt)
#define vector_rsqrt(x) (1 / vector_sqrt(x))

#define UNROLLED _Pragma("GCC unroll 128")

// spread gives each element of vector k of a block the value of its row.
INLINE Vector spread(Vector rows, int k) { return __builtin_shuffle(rows, (LANE_NUMBERS + k * LANES) / COLUMNS); }

// Neighbours holds the even and the odd values of two vectors.
typedef struct { Vector even, odd; } Neighbours;

#ifdef __AVX512F__
INLINE Neighbours neighbours(Vector a, Vector b, int across_halves) {
	return (Neighbours){__builtin_shuffle(a, b, 2 * LANE_NUMBERS), __builtin_shuffle(a, b, 2 * LANE_NUMBERS + 1)};
}

INLINE Vector in_order(Vector rows, int width) { return rows; }
#else
// AVX2 shuffles cheaply only within each half of a vector. So the halves of a full row are joined last,
// and narrower rows end up out of order.
INLINE Neighbours neighbours(Vector a, Vector b, int across_halves) {
	if (across_halves) return (Neighbours){_mm256_permute2f128_ps(a, b, 0x20), _mm256_permute2f128_ps(a, b, 0x31)};
	return (Neighbours){_mm256_shuffle_ps(a, b, 0x88), _mm256_shuffle_ps(a, b, 0xDD)};
}

INLINE Vector in_order(Vector rows, int width) {
	if (width == 2) return __builtin_shuffle(rows, (Integers){0, 1, 4, 5, 2, 3, 6, 7});
	if (width == 4) return __builtin_shuffle(rows, (Integers){0, 4, 1, 5, 2, 6, 3, 7});
	return rows;
}
#endif

// rows_add and rows_max reduce each row of a block, which must have room for one more vector.
// First each row becomes a power of two of values, at most LANES. Then neighbours are joined until one is left.
#define REDUCE_ROWS(op) \
	INLINE Vector rows_##op(Vector *block) { \
		enum { READY = LANES % COLUMNS == 0, WIDTH = READY ? COLUMNS : LANES }; \
		Vector parts[WIDTH]; \
		UNROLLED for (int r = 0; r < WIDTH; r++) { \
			if (READY) parts[r] = block[r]; \
			UNROLLED for (int j = 0; !READY && j < COLUMNS; j += LANES) { \
				int at = r * COLUMNS + j; \
				Vector x = __builtin_shuffle(block[at / LANES], block[at / LANES + 1], LANE_NUMBERS + at % LANES); \
				Integers inside = LANE_NUMBERS + j < COLUMNS; \
				x = (Vector)(((Integers)x & inside) | ((Integers)vector_constant(start_##op) & ~inside)); \
				if (j == 0) parts[r] = x; \
				else parts[r] = vector_##op(parts[r], x); \
			} \
		} \
		UNROLLED for (int i = 0; i < WIDTH - 1; i++) { \
			/* A queue in a ring: join the two oldest, and put the result last. */ \
			Neighbours pair = neighbours(parts[2 * i % WIDTH], parts[(2 * i + 1) % WIDTH], WIDTH == LANES && i == WIDTH - 2); \
			parts[i] = vector_##op(pair.even, pair.odd); \
		} \
		return in_order(parts[WIDTH - 2], WIDTH); \
	}
REDUCE_ROWS(add)
REDUCE_ROWS(max)
