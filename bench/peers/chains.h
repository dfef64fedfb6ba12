#include <stdint.h>

// In the order of chainKernels.
enum { dAdd, dSub, dMul, dDiv, dSqrt, dLn, dExp, dCdfNorm, dSin, dCos, dAsin, sMul, sExp, sErf, kernelCount };

typedef struct {
	void *mkl[kernelCount], *setMode;
	unsigned mode;
	uintptr_t args[6]; // the inputs, the outputs, and room for two temporaries
	long rowLength;
} chain;

void repeatChain(chain *c, int formula, long n, long times);
