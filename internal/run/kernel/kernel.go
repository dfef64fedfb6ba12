// Package kernel gives the kernels of vecmath the one signature by which a formula calls them.
//
// There is no table of them all, which would link them all. Instead, each function of the
// catalog has a generated [Set] here, and the function of that name in package expr hands it on.
package kernel

import "unsafe"

// A Func computes n elements. It takes the addresses of its outputs, and then those of its inputs.
type Func func(at []unsafe.Pointer, n int)

// A Kernel is the code of an instance: a Fold for a reduction, a Scan for running sums, and otherwise a Func.
// One of random numbers also has a Sequence.
type Kernel struct {
	Func     Func
	Fold     Fold
	Scan     Scan
	Sequence Sequence
}

// A Sequence writes n consecutive random numbers, from that numbered offset on.
type Sequence func(dst unsafe.Pointer, n int, seed, offset uint64)

func sequenceOf[T any](draw func(dst []T, seed, offset uint64)) Sequence {
	return func(dst unsafe.Pointer, n int, seed, offset uint64) { draw(unsafe.Slice((*T)(dst), n), seed, offset) }
}

// A Set holds every kernel that one function can become in a formula: its own for each type, those
// that take a scalar, and those of any steps that it is made of. It returns the zero Kernel for any other instance.
type Set func(instance string) Kernel

// A Library is the sets of all the functions in a formula.
type Library []Set

// Find returns the kernel of an instance.
func (l Library) Find(instance string) Kernel {
	for _, set := range l {
		if k := set(instance); k.Func != nil || k.Fold != nil || k.Scan != nil {
			return k
		}
	}
	panic("no set has the kernel " + instance)
}
