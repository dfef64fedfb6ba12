// Package asm holds the generated AVX-512, AVX2 and NEON kernels.
//
// They check neither their arguments nor the CPU, and are no stable API: call package vecmath.
package asm
