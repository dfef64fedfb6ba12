//go:build !purego && !openbsd

package isa

import "golang.org/x/sys/cpu"

const hasX86 = true

// Available returns the levels that this program can run here, the best last.
//
// Package cpu reports a vector extension only if the operating system keeps its registers safe, which macOS
// before 12.2 does not for AVX-512, and only if GODEBUG has not turned it off.
func Available() []Level {
	switch x86 := &cpu.X86; {
	case !(x86.HasAVX && x86.HasAVX2 && x86.HasFMA && x86.HasF16C):
		return []Level{Generic}
	case !(x86.HasAVX512 && x86.HasAVX512F && x86.HasAVX512DQ && x86.HasAVX512BW && x86.HasAVX512VL && x86.HasBMI2):
		return []Level{Generic, AVX2}
	}
	return []Level{Generic, AVX2, AVX512}
}
