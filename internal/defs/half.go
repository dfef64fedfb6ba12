package defs

import (
	"fmt"
	"math/bits"

	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// A 16-bit function widens its inputs, runs the float32 kernel, and narrows the results.
//
// That rounds twice. It does no harm in a directed mode, where both roundings go the same way, nor for
// arithmetic, as float32 has more than twice the precision. Otherwise it can give the wrong neighbour
// where the float32 result lies within its own error of a tie: a point halfway between two 16-bit
// values. A function of one argument, which must be correctly rounded, then takes the float64 kernel.

// A Widening says how a 16-bit instance is computed by the wider instances of its function.
type Widening struct {
	// Inner gives the results. It is the float32 instance, unless only the float64 one is accurate enough.
	Inner *Instance
	// NearTies, if set, is the float64 instance, which takes over where a result of Inner is too near a tie.
	NearTies *Instance
	// Mode is that in which the results are narrowed.
	Mode num.Rounding
}

// A TieBreak is the way in which a float64 result is moved before it is narrowed.
// The move is far less than any 16-bit type can see, but more than a float64's error.
type TieBreak uint8

const (
	noTieBreak TieBreak = iota
	tiesInward
	tiesOutward
	tiesUpward
)

// widened completes in, a 16-bit instance, from the float32 and float64 ones among the earlier instances.
func (f *Function) widened(in *Instance, name string, earlier []*Instance) {
	single := find(earlier, Variant{T: Float32, I: in.I, Mode: in.Mode})
	if f.ForHalves != nil {
		single = f.ForHalves.Instance(single.Variant)
	}
	double := find(earlier, Variant{T: Float64, I: in.I, Mode: in.Mode})
	in.MaxULP = f.halfBound(len(single.Inputs()))
	in.Widening = &Widening{Inner: single, Mode: in.Mode}
	switch {
	case f.ErrorScaleOf(Float32) != "":
		// Near its zeros such a function has no relative bound in float32.
		in.Widening.Inner = double
	case in.MaxULP == 0.5 && f.MaxULP > 0.5:
		in.Widening.NearTies = double
	}
	if f.MaxULP == 0 && !f.Rounded() && in.Mode == num.ToNearestEven {
		in.Widening.Mode = num.ToZero // the cheapest, and an exact result loses nothing
	}
	in.Kernel = Trace(name, in.Variant, in.Widening.body)
}

// halfBound returns the error bound of a 16-bit type, in ULP.
func (f *Function) halfBound(arguments int) float64 {
	switch {
	case f.Family == FastFamily:
		return 1
	case f.MaxULP <= 0.5 || arguments == 1:
		return min(f.MaxULP, 0.5)
	}
	return 0.501
}

// body is the definition of the 16-bit instance.
func (w *Widening) body(c *Call) {
	f := w.Inner.Function
	fromFloat64 := func(y *Node) Int {
		return Int{Node: convert(breakTie(Float{Node: y}, f.TieBreak).Node, Float64, c.T, w.Mode)}
	}
	var inputs []*Node
	for _, p := range w.Inner.Inputs() {
		switch {
		case p.Scalar:
			inputs = append(inputs, c.Scalar(p.Name).Node)
		case p.Decl == string(TypeT):
			inputs = append(inputs, c.Float(p.Name).Node)
		default:
			inputs = append(inputs, c.Int(p.Name, Elem(p.Decl)).Node)
		}
	}
	results := w.Inner.Apply(inputs...)
	for i, p := range w.Inner.Outputs() {
		switch y := results[i]; {
		case p.Decl != string(TypeT):
			c.SetInt(p.Name, p.Elem, Int{Node: y})
		case w.Inner.T == Float64:
			c.SetEncoding(p.Name, fromFloat64(y))
		case w.NearTies != nil:
			rounded, doubt := narrowUnlessTie(Float{Node: y}, c.T, f.reach())
			c.SetEncoding(p.Name, RareInt(doubt, fromFloat64(w.NearTies.Apply(inputs...)[i]), rounded))
		default:
			c.SetEncoding(p.Name, Encode(Float{Node: y}, c.T, w.Mode))
		}
	}
}

// breakTie moves y, unless it is a zero.
func breakTie(y Float, way TieBreak) Float {
	const by = 0x1p-48
	switch way {
	case tiesInward:
		return Mul(y, 1-by)
	case tiesOutward:
		return Mul(y, 1+by)
	case tiesUpward:
		return Mul(y, Select(Less(y, 0), 1-by, 1+by))
	}
	return y
}

// reach returns how many float32 last places from a tie a result of f may lie, with the true value
// on the other side. One that is reach+1 places away, with an error under reach+1 ULP, cannot.
func (f *Function) reach() int { return int(f.MaxULP) - 1 }

// narrowUnlessTie rounds the float32 y to the nearest value of type e, unless it is in doubt:
// within reach last places of a tie. The reach is 0, 1 or 2.
func narrowUnlessTie(y Float, e Elem, reach int) (rounded Int, doubt Mask) {
	format, normal := e.Format(), y
	if a := Abs(y); e == Float16 {
		// Adding the least normal number gives a subnormal the exponent at which it has the same last place.
		normal = Select(Less(a, format.MinNormal()), Add(a, format.MinNormal()), a)
	}
	// A last place of e is unit last places of float32, and the bits below it are unit/2 at a tie.
	// Raised, those within reach of a tie are 0 to 2·reach: a mask tests for the least power of two that holds them.
	unit := 1 << (W32.FractionBits() - format.FractionBits)
	raised := IAdd(Bits(normal), unit/2+reach)
	doubt = AnyBits(raised, unit-1<<bits.Len(uint(2*reach))).Not()
	if e == BFloat16 {
		return Shr(raised, 16), doubt
	}
	return Encode(y, e, num.ToNearestEven), doubt
}

// The same steps follow as functions of their own, for a CPU to take one at a time.

// Widen and Narrow convert between a 16-bit type and float32.
// Unlike Convert they take no care of NaN, which the kernel between them does.
func (Catalog) Widen() *Function {
	return define(Function{
		Name: "Widen", Family: InternalFamily, T: halfTypes,
		Body: func(c *Call) { c.Output("dst", Float32, c.Float("x").Node) },
	})
}

func (Catalog) Narrow() *Function {
	return define(Function{
		Name: "Narrow", Family: InternalFamily, T: halfTypes, takesMode: true,
		Body: func(c *Call) { c.SetFloat("dst", Float{Node: c.Input("y", Float32)}) },
	})
}

func (Catalog) NarrowChecked0() *Function { return checkedNarrowing(0) }
func (Catalog) NarrowChecked1() *Function { return checkedNarrowing(1) }
func (Catalog) NarrowChecked2() *Function { return checkedNarrowing(2) }

func checkedNarrowing(reach int) *Function {
	return define(Function{
		Name: fmt.Sprint("NarrowChecked", reach), Family: InternalFamily, T: halfTypes,
		Body: func(c *Call) {
			rounded, doubt := narrowUnlessTie(Float{Node: c.Input("y", Float32)}, c.T, reach)
			c.SetEncoding("dst", rounded)
			c.SetBool("doubt", doubt)
		},
	})
}

func (Catalog) Shrink() *Function { return tieBreaker("Shrink", tiesInward) }
func (Catalog) Grow() *Function   { return tieBreaker("Grow", tiesOutward) }
func (Catalog) Raise() *Function  { return tieBreaker("Raise", tiesUpward) }

func tieBreaker(name string, way TieBreak) *Function {
	return internal(name, Float64, unary(func(y Float) Float { return Canonical(breakTie(y, way)) }))
}

// CheckedNarrowing returns the function that narrows a float32 result of f, and says whether it is too near a tie.
func (f *Function) CheckedNarrowing() *Function { return checkedNarrowing(f.reach()) }

// TieBreaker returns the function that applies f's TieBreak to a float64 result, or nil if it has none.
func (f *Function) TieBreaker() *Function {
	switch f.TieBreak {
	case tiesInward:
		return Catalog{}.Shrink()
	case tiesOutward:
		return Catalog{}.Grow()
	case tiesUpward:
		return Catalog{}.Raise()
	}
	return nil
}
