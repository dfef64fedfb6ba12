package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

var numbers = []Elem{Float32, Float64, Float16, BFloat16, Int16, Uint16, Int32, Uint32, Int64, Uint64, Int8, Uint8, Float8E4M3, Float8E5M2}

func (Catalog) Convert() *Function {
	return define(Function{
		Name: "Convert", Family: ConvertFamily, takesMode: true, Device: "cvtrt* llrint lrint *2bfloat16* bfloat162*",
		Doc: "x, rounded once in the given mode",
		Note: "At least one of the types must be floating-point. An integer result saturates. As in CUDA, " +
			"a NaN gives 0 as an integer of up to 32 bits, and the bits 1<<63 as one of 64. An 8-bit float " +
			"saturates too, in every mode and for infinities, and its NaN has the bits 0x7F.",
		T: &Types{"D", "num.Number", numbers}, I: &Types{"S", "num.Number", numbers},
		Admits: func(v Variant) bool { return v.T.Kind() == KindFloat || v.I.Kind() == KindFloat },
		Body:   conversion, Exact: "x",
	})
}

// ConvertToOdd takes the steps to a [Hub] that are not exact.
func (Catalog) ConvertToOdd() *Function {
	return define(Function{
		Name: "ConvertToOdd", Family: InternalFamily, Rounds: ToOdd, Body: conversion,
		T: floatTypes, I: &Types{Elems: []Elem{Float64, Int32, Uint32, Int64, Uint64}},
		Admits: func(v Variant) bool { return v.T != v.I && v.T == Hub(v.I, Float16) },
	})
}

func conversion(c *Call) { c.Output("dst", TypeT, convert(c.Input("x", TypeI), c.I, c.T, c.Mode)) }

// Hub returns the type through which a conversion goes first, or to if it is direct. A step that is
// not exact rounds to odd, which keeps enough of what is lost for the last step to round as if once.
func Hub(from, to Elem) Elem {
	switch {
	case from.Size() <= 2:
		return Float32
	case from == Float32 && to.Size() == 8, from.Kind() == KindInt && from.Size() == 8:
		return Float64
	case to.Encoded() && from != Float32:
		return Float32
	}
	return to
}

// convert takes and returns what is stored: a float, an integer, or the encoding of a float of 8 or 16 bits.
func convert(x *Node, from, to Elem, mode num.Rounding) *Node {
	if via := Hub(from, to); via != to {
		return convert(convert(x, from, via, ToOdd), via, to, mode)
	}
	w := to.Width()
	if from.Kind() == KindInt {
		return intToFloat(Int{Node: x}, from, w, mode).Node
	}
	v := Float{Node: x}
	switch {
	case from.Encoded():
		v = Decode(Int{Node: x}, from)
	case to.Kind() == KindInt:
		return floatToInt(Round(v, mode), to).Node
	case to.Size() == 1:
		return Encode(v, to, mode).Node
	case to.Half():
		return Encode(Canonical(v), to, mode).Node
	case w < v.Width && mode != num.ToNearestEven:
		// Round to nearest, and step to the neighbour where that went against the mode.
		nearest := Abs(Canonical(v.To(w)).To(W64))
		bits := Redirect(Bits(Canonical(v.To(w))), Less(v, 0), Less(nearest, Abs(v)), Greater(nearest, Abs(v)), mode)
		return FromBits(bits).Node
	}
	return Canonical(v.To(w)).Node
}

// intToFloat converts an integer. If the format cannot hold it, its two halves are converted exactly, and their sum is the one rounding.
func intToFloat(i Int, from Elem, w Width, mode num.Rounding) Float {
	bits, half := 8*from.Size(), int(w)/2
	i = i.To(w)
	if bits == half && from == Uint32 {
		i = And(i, uint64(1)<<half-1) // widening copied the top bit
	}
	if bits <= half {
		return ToFloat(i)
	}
	shift := Sar
	if from.Unsigned() {
		shift = Shr
	}
	hi, lo := Mul(ToFloat(shift(i, half)), Pow2(half)), ToFloat(And(i, uint64(1)<<half-1))
	if mode == ToOdd {
		return fastTwoSum(hi, lo).toOdd()
	}
	return Rounded(Add(hi, lo), mode)
}

// toOdd returns the one of the two floats around a normalized sum whose last bit is set, or the sum if it is a float.
func (a wide) toOdd() Float {
	outward := Mul(a.lo, Copysign(1, a.hi))
	return FromBits(Redirect(Bits(a.hi), Less(a.hi, 0), Greater(outward, 0), Less(outward, 0), ToOdd))
}

// floatToInt converts a whole number, and saturates.
func floatToInt(x Float, to Elem) Int {
	bits, w := 8*to.Size(), x.Width
	lo, end := -Pow2(bits-1), Pow2(bits-1)
	if to.Unsigned() {
		lo, end = 0, 2*end
	}
	var i Int
	switch {
	case bits < int(w):
		i = ToInt(Clamp(x, lo, end-1))
	case to.Unsigned():
		// The upper half of the range is converted without its top bit.
		upper := GreaterEq(x, end/2)
		i = saturatedInt(Select(upper, Sub(x, end/2), Max(x, 0)))
		i = ISelect(upper, Or(i, w.SignBit()), i)
	default:
		i = saturatedInt(x)
	}
	var forNaN uint64 // as in CUDA
	if bits == 64 {
		forNaN = 1 << 63
	}
	return ISelect(IsNaN(x), forNaN, i)
}
