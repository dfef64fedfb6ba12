//go:build cgo && linux && amd64

// Loops that apply a peer's kernel to slices. a holds the outputs, then the inputs.

#include <immintrin.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// MKL takes the length, the inputs, and then the outputs.
void repeatSlices(void (*f)(), void (*setMode)(unsigned), unsigned mode, uintptr_t *a, int outputs, int inputs, long n, long times) {
	uintptr_t p[4] = {0};
	for (int i = 0; i < inputs + outputs; i++) p[i] = a[(i + outputs) % (inputs + outputs)];
	setMode(mode);
	while (times--) f((int)n, p[0], p[1], p[2], p[3]);
}

// The others take vectors. A last, partial vector is computed whole, in the slices' spare room.
#define LOOP(V, call) \
	while (times--) for (long i = 0; i < (bytes + sizeof(V) - 1) / sizeof(V); i++) { call; } \
	break

#define REPEAT(name, isa, V) \
	__attribute__((target(isa))) void name(void *f, uintptr_t *a, int outputs, int inputs, long bytes, long times) { \
		V *r = (V *)a[0], *s = (V *)a[1], *x = (V *)a[outputs], *y = (V *)a[outputs + 1], *z = (V *)a[outputs + 2]; \
		typedef struct { V first, second; } pair; \
		switch (outputs * 10 + inputs) { \
		case 11: LOOP(V, r[i] = ((V (*)(V))f)(x[i])); \
		case 12: LOOP(V, r[i] = ((V (*)(V, V))f)(x[i], y[i])); \
		case 13: LOOP(V, r[i] = ((V (*)(V, V, V))f)(x[i], y[i], z[i])); \
		case 21: LOOP(V, pair both = ((pair (*)(V))f)(x[i]); r[i] = both.first; s[i] = both.second); \
		} \
	}

REPEAT(repeatVectors512, "avx512f", __m512_u)
REPEAT(repeatVectors256, "avx2", __m256_u)
