// Package gpu writes kernels for GPUs at run time: PTX for CUDA, and HIP source for ROCm. It has three layers.
//
//   - A [Source] says what to compute: an element-wise [Program] or a whole [Formula].
//   - Both are written on one skeleton. The elements are cut into rows or segments, and a team of threads
//     takes each (layout.go, team.go). A thread holds its elements as vectors (vector.go), computes on them
//     (work.go, tables.go), and reduces them with the others (reduce.go).
//   - The skeleton is made of a few kinds of statement (thread.go, inline.go), which a dialect spells by
//     its table (ptx.go, hip.go). Nothing else knows which platform it writes for.
//
// Every argument of a kernel has 64 bits: an address, a count, or a scalar in the low bits.
package gpu

import "github.com/devmath-go/devmath/internal/ir"

// Threads is the number of threads in a block, unless its kernel's [Grid] has another.
const Threads = 256

// A Grid is the size of a launch.
type Grid struct{ Blocks, Threads int }

// A Source is the description of a kernel.
type Source interface {
	// Entry returns the name of the kernel.
	Entry() string
	// write writes what each thread does.
	write(*thread)
}

// PTX returns the module for CUDA, for a card with at least the given compute capability, such as 80 for 8.0.
func PTX(s Source, capability int) string {
	if capability >= Hopper {
		return hopper.render(s)
	}
	return ptx.render(s)
}

// HIP returns the source for ROCm, to be compiled with [HIPOptions].
func HIP(s Source) string { return hip.render(s) }

func (d *dialect) render(s Source) string {
	t := newThread(d)
	s.write(t)
	module := t.module(s.Entry())
	ir.Dump(s.Entry(), d.name, module)
	return module.String()
}
