package expr

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run/kernel"
	"github.com/devmath-go/devmath/num"
)

// RandomBits returns vecmath.RandomBits's word number n for a seed, as a uint32. Both operands are uint64.
//
// Either may differ for each element. On the CPU it is several times as fast where the seed is
// a parameter or a constant, and n is [Index], perhaps with parameters or constants added.
func RandomBits[A, B Operand](seed A, n B) Value {
	return draw("RandomBits", defs.Catalog{}.RandomBits(), kernel.RandomBits, ir.Uint32, valueOf(seed), valueOf(n))
}

// Uniform returns vecmath.Uniform's number n for a seed, which lies in [0, 1). The operands are those of [RandomBits].
func Uniform[T num.Float, A, B Operand](seed A, n B) Value {
	t := formula.ElemOf[T]()
	bits := draw("Uniform", defs.Catalog{}.RandomBits(), kernel.RandomBits, ir.ByWidth(t.Width(), ir.Uint32, ir.Uint64), valueOf(seed), valueOf(n))
	return bits.formula.call(defs.Catalog{}.Uniform(), kernel.Uniform, ir.Variant{T: t}, []Value{bits})[0]
}

// Normal returns vecmath.Normal's number n for a seed, which is standard normal. The operands are those of [RandomBits].
func Normal[T num.Float, A, B Operand](seed A, n B) Value {
	return draw("Normal", defs.Catalog{}.Normal(), kernel.Normal, formula.ElemOf[T](), valueOf(seed), valueOf(n))
}

// draw adds the step of a function that has a Sequence.
func draw(name string, function *defs.Function, kernels kernel.Set, t ir.Elem, seed, n Value) Value {
	f := formulaOf(name, []Value{seed, n})
	typed := func(what string, v Value) *formula.Node {
		if v.constant != nil {
			return f.constant(name, ir.Uint64, *v.constant)
		}
		if e := f.nodeOf(name, v).Elem; e != ir.Uint64 {
			refuse("%s: %s is %s, but must be uint64", name, what, e)
		}
		return v.node
	}
	key := typed("the seed", seed)
	offset, index := f.graph.OffsetAndIndex(typed("n", n))
	operands := []Value{{formula: f, node: key}, {formula: f, node: offset}, {formula: f, node: index}}
	return f.call(function, kernels, ir.Variant{T: t}, operands)[0]
}
