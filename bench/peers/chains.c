//go:build cgo && linux && amd64

// Four of the workloads, as a careful user of MKL would write them: a call for each step, in place
// where it can be, on temporaries that already exist. What MKL's vector math lacks is a vectorized loop.

#pragma GCC optimize("O3")
#pragma GCC target("avx512f,avx512bw,avx512vl,avx512dq,prefer-vector-width=512")

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "chains.h"

#define EACH for (long i = 0; i < n; i++)
#define STEP static __attribute__((noinline)) void

STEP linear(long n, const double *x, double a, double b, double *y) { EACH y[i] = a * x[i] + b; }
STEP linearf(long n, const float *x, float a, float b, float *y) { EACH y[i] = a * x[i] + b; }
STEP atMostOne(long n, double *x) { EACH x[i] = x[i] < 1 ? x[i] : 1; }

STEP widen(long n, const uint16_t *x, float *y) {
	EACH { uint32_t bits = x[i] << 16; memcpy(y + i, &bits, 4); }
}

STEP narrow(long n, const float *x, uint16_t *y) {
	EACH { uint32_t bits; memcpy(&bits, x + i, 4); y[i] = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16; }
}

// The length is a multiple of 64.
#define REDUCE(name, combine) \
	static float name(long n, const float *x) { \
		float a[64]; \
		memcpy(a, x, sizeof a); \
		for (long i = 64; i < n; i += 64) for (int j = 0; j < 64; j++) a[j] = combine(a[j], x[i + j]); \
		_Pragma("GCC unroll 6") for (int half = 32; half; half /= 2) for (int j = 0; j < half; j++) a[j] = combine(a[j], a[j + half]); \
		return a[0]; \
	}
#define PLUS(a, b) ((a) + (b))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
REDUCE(sum, PLUS)
REDUCE(largest, LARGER)

#define MKL(name, ...) ((void (*)())c->mkl[name])((int)n, __VA_ARGS__)
#define ARG(i) (void *)c->args[i]

static void blackScholes(chain *c, long n) {
	double *S = ARG(0), *K = ARG(1), *T = ARG(2), *call = ARG(3), *put = ARG(4), *t = ARG(5), *u = t + n;
	const double r = 0.02, sigma = 0.3;
	MKL(dDiv, S, K, call), MKL(dLn, call, call);
	linear(n, T, r + sigma * sigma / 2, 0, t), MKL(dAdd, call, t, call);
	MKL(dSqrt, T, t), linear(n, t, sigma, 0, t);
	MKL(dDiv, call, t, call), MKL(dSub, call, t, t);
	MKL(dCdfNorm, call, call), MKL(dCdfNorm, t, t);
	linear(n, T, -r, 0, u), MKL(dExp, u, u), MKL(dMul, K, u, u);
	MKL(dMul, S, call, call), MKL(dMul, u, t, t), MKL(dSub, call, t, call);
	MKL(dSub, call, S, put), MKL(dAdd, put, u, put);
}

static void gelu(chain *c, long n) {
	float *x = ARG(2), *t = x + n;
	widen(n, ARG(0), x), linearf(n, x, M_SQRT1_2, 0, t), MKL(sErf, t, t);
	linearf(n, t, 0.5, 0.5, t), MKL(sMul, x, t, t), narrow(n, t, ARG(1));
}

// A row at a time, which stays in the cache.
static void softmax(chain *c, long elements) {
	float *t = ARG(2);
	for (long n = c->rowLength, row = 0; row < elements; row += n) {
		widen(n, (uint16_t *)ARG(0) + row, t), linearf(n, t, 1, -largest(n, t), t), MKL(sExp, t, t);
		linearf(n, t, 1 / sum(n, t), 0, t), narrow(n, t, (uint16_t *)ARG(1) + row);
	}
}

static void greatCircle(chain *c, long n) {
	double *lat1 = ARG(0), *lon1 = ARG(1), *lat2 = ARG(2), *lon2 = ARG(3), *km = ARG(4), *t = ARG(5);
	const double radians = M_PI / 180;
	linear(n, lat1, radians, 0, km), MKL(dCos, km, km), linear(n, lat2, radians, 0, t), MKL(dCos, t, t), MKL(dMul, km, t, km);
	MKL(dSub, lon2, lon1, t), linear(n, t, radians / 2, 0, t), MKL(dSin, t, t), MKL(dMul, t, t, t), MKL(dMul, km, t, km);
	MKL(dSub, lat2, lat1, t), linear(n, t, radians / 2, 0, t), MKL(dSin, t, t), MKL(dMul, t, t, t), MKL(dAdd, km, t, km);
	atMostOne(n, km), MKL(dSqrt, km, km), MKL(dAsin, km, km), linear(n, km, 2 * 6371.0088, 0, km);
}

void repeatChain(chain *c, int formula, long n, long times) {
	static void (*const formulas[])(chain *, long) = {blackScholes, gelu, softmax, greatCircle};
	((void (*)(unsigned))c->setMode)(c->mode);
	while (times--) formulas[formula](c, n);
}
