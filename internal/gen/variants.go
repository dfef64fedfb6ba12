package main

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/gen/assembly"
	"github.com/devmath-go/devmath/internal/ir"
)

// variantsOf returns the forms in which a kernel is shipped. They differ from it only by [defs.Function.HalfInAssembly].
func variantsOf(k *ir.Kernel) assembly.Variants {
	for _, f := range filter(functions(), func(f function) bool { return f.HalfInAssembly != nil }) {
		for _, in := range f.Instances() {
			if in.Name != k.Name || !in.T.Half() {
				continue
			}
			return assembly.Variants{AVX512: halfInAssembly(in, true), AVX2: halfInAssembly(in, false)}
		}
	}
	return assembly.Variants{AVX512: k, AVX2: k}
}

// halfInAssembly returns such a kernel, with a form that tolerates NaN.
func halfInAssembly(in *defs.Instance, directed bool) *ir.Kernel {
	trace := func(canonical func(ir.Float) ir.Float) *ir.Kernel {
		return ir.Trace(in.Name, in.Variant, func(c *ir.Call) { c.SetFloat("dst", canonical(in.Function.HalfInAssembly(c, directed))) })
	}
	return trace(ir.RarelyNaN).Tolerating([]*ir.Kernel{trace(ir.Canonical)})
}
