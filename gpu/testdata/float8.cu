// Prints what CUDA's own conversions give, for TestFloat8AsCUDA. Each line is one of
//
//	from FORMAT WORD BYTE   the float32s from the encoding WORD on convert to BYTE, up to the next such WORD
//	to FORMAT BYTE WORD     BYTE converts to the float32 with the encoding WORD
#include <cstdio>
#include <cuda_fp8.h>

template <class Float8> __device__ unsigned narrowed(unsigned word) { return Float8(__uint_as_float(word)).__x; }

template <class Float8> __global__ void convert(int format) {
	unsigned word = blockIdx.x * blockDim.x + threadIdx.x;
	if (word == 0 || narrowed<Float8>(word) != narrowed<Float8>(word - 1)) printf("from %d %u %u\n", format, word, narrowed<Float8>(word));
	if (word < 256) {
		Float8 x;
		x.__x = word;
		printf("to %d %u %u\n", format, word, __float_as_uint(float(x)));
	}
}

int main() {
	convert<__nv_fp8_e4m3><<<1 << 24, 256>>>(0);
	convert<__nv_fp8_e5m2><<<1 << 24, 256>>>(1);
	return cudaDeviceSynchronize() != cudaSuccess;
}
