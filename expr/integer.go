package expr

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// Shl returns x << count, for an integer x of 32 or 64 bits. The count may be any integer.
// One that is negative, or is the width of x or more, gives 0. A constant x takes the type of the count.
func Shl[A, B Operand](x A, count B) Value {
	return shift(defs.Catalog{}.Shl(), kernel.Shl, valueOf(x), valueOf(count))
}

// Shr returns x >> count, which fills with the sign of a signed x. The operands are those of [Shl].
// A count that is negative, or is the width of x or more, gives 0, or -1 for a negative x.
func Shr[A, B Operand](x A, count B) Value {
	return shift(defs.Catalog{}.Shr(), kernel.Shr, valueOf(x), valueOf(count))
}

// shift gives the kernel a count that is unsigned and as wide as x. A negative one thus becomes huge.
func shift(function *defs.Function, kernels kernel.Set, x, count Value) Value {
	name := function.Name
	f := formulaOf(name, []Value{x, count})
	if count.constant != nil {
		e := ir.Int64
		if _, err := count.constant.As(ir.Uint64); err == nil {
			e = ir.Uint64
		}
		count = Value{formula: f, node: f.constant(name, e, *count.constant)}
	}
	countType := f.nodeOf(name, count).Elem
	if !countType.Integer() {
		refuse("%s: the count is %s, but must be an integer", name, countType)
	}
	t := countType
	if x.constant == nil {
		t = f.nodeOf(name, x).Elem
	}
	if function.Instance(ir.Variant{T: t}) == nil {
		refuse("%s is not defined for %s", name, t)
	}
	if countType.Size() > t.Size() {
		// Losing its upper half must not make a huge count small.
		count = IntMin(convertInteger(count, ir.Uint64), 8*t.Size())
	}
	return f.call(function, kernels, ir.Variant{T: t}, []Value{x, convertInteger(count, t.AsUnsigned())})[0]
}

// convertInteger converts between integers as Go does.
func convertInteger(x Value, to ir.Elem) Value {
	if x.node.Elem == to {
		return x
	}
	return x.formula.call(defs.Catalog{}.IntConvert(), kernel.IntConvert, ir.Variant{T: to, I: x.node.Elem}, []Value{x})[0]
}
