// The functions of bench/gokernels in C, each in a loop that gcc is told to vectorize.

#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))

// glibc declares its vector functions only under -ffast-math, which would also let gcc estimate quotients and roots.
#define LIBMVEC(type, name) __attribute__((simd("notinbranch"), const, nothrow)) type name##_(type) __asm__(#name);
LIBMVEC(float, expf) LIBMVEC(float, logf) LIBMVEC(float, erfcf)
LIBMVEC(double, exp) LIBMVEC(double, log) LIBMVEC(double, log1p)
__attribute__((const, nothrow)) double lgamma_(double) __asm__("lgamma");

INLINE int32_t escape(float cr, float ci, int32_t limit) {
	float x = cr, y = ci;
	for (int32_t n = 0; n < limit; n++) {
		if (x * x + y * y > 4) return n;
		float next = x * x - y * y + cr;
		y = 2 * x * y + ci, x = next;
	}
	return limit;
}

INLINE double kepler(double m, double e) {
	double anomaly = m;
	for (int round = 0; round < 30; round++) {
		double step = (anomaly - e * __builtin_sin(anomaly) - m) / (1 - e * __builtin_cos(anomaly));
		anomaly -= step;
		if (__builtin_fabs(step) < 1e-12) break;
	}
	return anomaly;
}

INLINE double betaFraction(double x, double a, double b) {
	double c = 1, d = 1 / (1 - (a + b) * x / (a + 1)), fraction = d;
	for (double m = 1; m <= 100; m++) {
		double even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
		c = 1 + even / c, d = 1 / (1 + even * d);
		fraction *= c * d;
		double odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1));
		c = 1 + odd / c, d = 1 / (1 + odd * d);
		fraction *= c * d;
		if (!(__builtin_fabs(c * d - 1) > 1e-12)) break;
	}
	return fraction;
}

INLINE double studentTail(double t, double freedom) {
	double x = freedom / (freedom + t * t), a = freedom / 2, b = 0.5;
	double front = exp_(lgamma_(a + b) - lgamma_(a) - lgamma_(b) + a * log_(x) + b * log1p_(-x));
	if (x > (a + 1) / (a + b + 2)) return 1 - front * betaFraction(1 - x, b, a) / b;
	return front * betaFraction(x, a, b) / a;
}

// From here on both sides of a branch are computed, where gcc would not vectorize otherwise.

INLINE float activation(float x, float alpha) {
	float below = alpha * (expf_(x) - 1), near = x * (x + 3) / 6;
	return x >= 3 ? x : x >= 0 ? near : below;
}

INLINE uint32_t hash(uint32_t key, uint32_t seed) {
	uint32_t h = key ^ seed;
	for (int round = 0; round < 3; round++) {
		h *= 0x9E3779B1;
		h = h << (13 + 2 * round) | h >> (19 - 2 * round);
		h ^= h >> 15;
	}
	return h;
}

static const float toneCurve[] = {0, 0.02, 0.05, 0.1, 0.16, 0.24, 0.33, 0.42, 0.52, 0.61, 0.7, 0.78, 0.85, 0.91, 0.96, 0.99, 1};

INLINE uint8_t grey(uint8_t red, uint8_t green, uint8_t blue) {
	float position = (0.2126f * red + 0.7152f * green + 0.0722f * blue) * (16.0f / 256);
	int32_t i = position;
	float low = toneCurve[i], high = toneCurve[i + 1];
	return (low + (high - low) * (position - i)) * 255 + 0.5f;
}

INLINE void hue(float *h, float *saturation, float red, float green, float blue) {
	float most = __builtin_fmaxf(__builtin_fmaxf(red, green), blue), spread = most - __builtin_fminf(__builtin_fminf(red, green), blue);
	float offset = most == red ? 0 : most == green ? 2 : 4, difference = most == red ? green - blue : most == green ? blue - red : red - green;
	float angle = offset + difference / spread;
	*h = spread == 0 ? 0 : angle < 0 ? angle + 6 : angle;
	*saturation = spread == 0 ? 0 : spread / most;
}

INLINE int32_t collatz(uint32_t n) {
	int32_t steps = 0;
	for (; n > 1 && steps < 1000; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
	return steps;
}

// gcc vectorizes across elements only if the loop has one width of number, and surely makes a round.
INLINE double legendre(double x, int32_t degree) {
	double previous = 1, present = x, k = 1;
	long rounds = degree - 1;
	do {
		double next = ((2 * k + 1) * x * present - k * previous) / (k + 1);
		previous = present, present = next, k++;
	} while (--rounds);
	return present;
}

INLINE float normCDF(float x) { return erfcf_(x * -0.70710678f) / 2; }

INLINE float option(float spot, float strike, float years, uint8_t put, float rate, float volatility) {
	float sign = put ? -1 : 1, lasting = years <= 0 ? 1 : years, spread = volatility * __builtin_sqrtf(lasting);
	float d = (logf_(spot / strike) + (rate + volatility * volatility / 2) * lasting) / spread;
	float price = sign * (spot * normCDF(sign * d) - strike * expf_(-rate * lasting) * normCDF(sign * (d - spread)));
	return years <= 0 ? __builtin_fmaxf(sign * (spot - strike), 0) : price;
}

// KERNEL defines the function that runs a statement on n elements, so many times. Its arguments are a, b and so on.
#define KERNEL(name, arguments, statement) \
	static __attribute__((noipa)) void once##name(void **at, long n) { \
		arguments; \
		_Pragma("omp simd") for (long i = 0; i < n; i++) statement; \
	} \
	void name(void **at, long n, long times) { \
		while (times--) once##name(at, n); \
	}
#define ARRAY(type, name) type *restrict name = *at++;
#define UNIFORM(type, name) type name = *(type *)*at++;

KERNEL(Escape, ARRAY(int32_t, y) ARRAY(float, a) ARRAY(float, b) UNIFORM(int32_t, c), y[i] = escape(a[i], b[i], c))
KERNEL(Kepler, ARRAY(double, y) ARRAY(double, a) ARRAY(double, b), y[i] = kepler(a[i], b[i]))
KERNEL(StudentTail, ARRAY(double, y) ARRAY(double, a) UNIFORM(double, b), y[i] = studentTail(a[i], b))
KERNEL(Activation, ARRAY(float, y) ARRAY(float, a) UNIFORM(float, b), y[i] = activation(a[i], b))
KERNEL(Hash, ARRAY(uint32_t, y) ARRAY(uint32_t, a) UNIFORM(uint32_t, b), y[i] = hash(a[i], b))
KERNEL(Grey, ARRAY(uint8_t, y) ARRAY(uint8_t, a) ARRAY(uint8_t, b) ARRAY(uint8_t, c), y[i] = grey(a[i], b[i], c[i]))
KERNEL(Hue, ARRAY(float, y) ARRAY(float, z) ARRAY(float, a) ARRAY(float, b) ARRAY(float, c), hue(y + i, z + i, a[i], b[i], c[i]))
KERNEL(Collatz, ARRAY(int32_t, y) ARRAY(uint32_t, a), y[i] = collatz(a[i]))
KERNEL(Legendre, ARRAY(double, y) ARRAY(double, a) UNIFORM(int32_t, b), y[i] = legendre(a[i], b))
KERNEL(Option, ARRAY(float, y) ARRAY(float, a) ARRAY(float, b) ARRAY(float, c) ARRAY(uint8_t, d) UNIFORM(float, e) UNIFORM(float, f),
       y[i] = option(a[i], b[i], c[i], d[i], e, f))
