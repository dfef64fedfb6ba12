// Prints words of cuRAND's Philox generator. The arguments come in threes: a seed, an offset and a count.

#include <curand_kernel.h>
#include <stdio.h>
#include <stdlib.h>

__global__ void draw(unsigned *words, unsigned long long seed, unsigned long long offset, int count) {
	curandStatePhilox4_32_10_t state;
	curand_init(seed, 0, offset, &state);
	for (int i = 0; i < count; i++) words[i] = curand(&state);
}

int main(int argc, char **argv) {
	for (int a = 1; a + 2 < argc; a += 3) {
		int count = atoi(argv[a + 2]);
		unsigned *words;
		if (cudaMallocManaged(&words, count * sizeof *words) != cudaSuccess) return 1;
		draw<<<1, 1>>>(words, strtoull(argv[a], NULL, 10), strtoull(argv[a + 1], NULL, 10), count);
		if (cudaDeviceSynchronize() != cudaSuccess) return 1;
		for (int i = 0; i < count; i++) printf("%u\n", words[i]);
		cudaFree(words);
	}
}
