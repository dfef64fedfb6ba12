package main

import (
	"errors"
	"runtime"
	"unsafe"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/gen/assembly"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/run/native"
)

// On AVX-512 many float32 kernels take hardly longer than widening and narrowing a tile,
// and their code is shortest. So there a tiled 16-bit instance may have a fused kernel as well.

// isFused reports whether an instance has one. The tiles of a Fast function check no ties, so it would gain little for the size.
func isFused(in *defs.Instance) bool {
	w := in.Widening
	return w != nil && formula.Tiled(in) && w.Inner.T == ir.Float32 && cost.WorthFusing(w.Inner.Kernel) && in.Function.Family != defs.FastFamily
}

// WithFusedKernels returns the instances of f that have one.
func (f function) WithFusedKernels() []*defs.Instance { return filter(f.WithTiles(), isFused) }

// fusedKernel returns that kernel.
func fusedKernel(in *defs.Instance) *ir.Kernel { return fusedKernels.Of(in) }

var fusedKernels = defs.Property[*ir.Kernel]{Compute: func(in *defs.Instance) *ir.Kernel {
	fuse := func(in *defs.Instance) *ir.Kernel { return in.Kernel }
	if in.Widening.NearTies != nil {
		inDoubt := trueFor(in.Doubts())
		fuse = func(in *defs.Instance) *ir.Kernel { return in.WithExceptions(inDoubt) }
	}
	// It takes the tolerant forms of the float32 kernel, without which tiles would be faster on such values.
	var forms []*ir.Kernel
	for _, form := range shippedForms(in.Widening.Inner) {
		forms = append(forms, fuse(in.WithInner(form)))
	}
	return fuse(in).Tolerating(forms)
}}

// trueFor returns all the encodings for which a kernel from 16 bits to a bool gives true.
func trueFor(k *ir.Kernel) (encodings []uint64) {
	x, results := make([]uint16, 1<<16), make([]bool, 1<<16)
	for i := range x {
		x[i] = uint16(i)
	}
	if !runNatively(k, results, x) { // the interpreter gives the same, in a tenth of a second
		for i := range results {
			result, _ := k.Eval([]uint64{uint64(i)})
			results[i] = result[0] != 0
		}
	}
	for i, result := range results {
		if result {
			encodings = append(encodings, uint64(i))
		}
	}
	return encodings
}

// runNatively reports whether this machine could.
func runNatively(k *ir.Kernel, dst []bool, x []uint16) bool {
	target := native.Target()
	if target == nil {
		return false
	}
	code, err := native.Compile(k, target)
	if err != nil {
		return false
	}
	var pinned runtime.Pinner // which keeps the arrays alive, and off the stack
	defer pinned.Unpin()
	pinned.Pin(&dst[0])
	pinned.Pin(&x[0])
	block := native.NewBlock(code.BlockBytes)
	copy(block, []uint64{uint64(uintptr(unsafe.Pointer(&dst[0]))), uint64(uintptr(unsafe.Pointer(&x[0]))), uint64(len(x))})
	code.Call(block)
	return true
}

// fused writes those kernels, and the functions of package dispatch that call them.
func (g *generator) fused(functions []function) {
	var kernels []*ir.Kernel
	for _, f := range functions {
		for _, in := range f.WithFusedKernels() {
			kernels = append(kernels, fusedKernel(in))
		}
	}
	text, err := assembly.AVX512(kernels...)
	g.err = errors.Join(g.err, err)
	g.assembly("asm/fused_amd64.s", assembly.X86Constraint, text)
	g.source("asm/fused_amd64.go", "fused_asm", page{functions, scalarArches[0]})
	for _, a := range scalarArches {
		g.source("dispatch/fused_"+a.Name+".go", "fused", page{functions, a})
	}
}
