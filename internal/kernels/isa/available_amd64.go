//go:build !purego && !openbsd

package isa

import "github.com/klauspost/cpuid/v2"

// Available returns the levels that this program can run here, the best last.
// cpuid reports a vector extension only if the operating system saves its registers.
func Available() []Level {
	switch cpu := &cpuid.CPU; {
	case !cpu.Supports(cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.F16C):
		return []Level{Generic}
	case !cpu.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL, cpuid.BMI2):
		return []Level{Generic, AVX2}
	}
	return []Level{Generic, AVX2, AVX512}
}
