// Package asm holds the generated AVX-512, AVX2 and NEON kernels.
//
// They check neither their arguments nor the CPU, and are no stable API: call package vecmath.
//
// Each takes a pointer to each slice or scalar, and a count of elements below 2**31. On x86 the
// count's sign bit lets a kernel write past the cache. Its output must then start on a cache
// line, and isa.Fence must be called before another goroutine reads it.
package asm
