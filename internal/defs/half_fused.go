package defs

import (
	"slices"

	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// A 16-bit function of one argument is in doubt for a few dozen of its 65,536 inputs, and
// narrowing is wrong for only a handful. A kernel that knows those needs no float64 code.

// Doubts returns the kernel that says whether any result of an instance with NearTies is too near a tie.
func (in *Instance) Doubts() *Kernel {
	return Trace(in.Name+"Doubts", in.Variant, func(c *Call) {
		var doubts []Mask
		for _, y := range in.Widening.Inner.Apply(c.Float("x").Node) {
			_, doubt := narrowUnlessTie(Float{Node: y}, c.T, in.Function.reach())
			doubts = append(doubts, doubt)
		}
		c.SetBool("doubt", anyOf(doubts))
	})
}

// WithExceptions returns a kernel that has the results of an instance with NearTies, and computes only in float32.
// It takes the encodings of all the inputs for which [Instance.Doubts] is true.
func (in *Instance) WithExceptions(inDoubt []uint64) *Kernel {
	return Trace(in.Name, in.Variant, func(c *Call) {
		x := c.Float("x")
		for i, y := range in.Widening.Inner.Apply(x.Node) {
			way, exceptions := in.fewestExceptions(i, inDoubt)
			c.SetEncoding(in.Params[i].Name, narrowTies(mend(x, Float{Node: y}, c.T, exceptions), c.T, way))
		}
	})
}

// WithInner returns a 16-bit instance with another form of its float32 kernel, which has the same results.
func (in *Instance) WithInner(form *Kernel) *Instance {
	w := *in.Widening
	w.Inner = &Instance{Function: w.Inner.Function, Variant: w.Inner.Variant, Kernel: form}
	return &Instance{Function: in.Function, Variant: in.Variant, Kernel: Trace(in.Name, in.Variant, w.body), Widening: &w}
}

// narrowTies rounds y to the nearest value of type e. For BFloat16, ties cost less in a given direction than to even.
func narrowTies(y Float, e Elem, way TieBreak) Int {
	const half = 0x8000
	switch way {
	case tiesInward:
		return Shr(IAdd(Bits(y), half-1), 16)
	case tiesOutward:
		return Shr(IAdd(Bits(y), half), 16)
	case tiesUpward:
		return Shr(IAdd(IAdd(Bits(y), half), Sar(Bits(y), 31)), 16)
	}
	return Encode(y, e, num.ToNearestEven)
}

// An exception is an input whose float32 result is narrowed to the wrong neighbour.
type exception struct {
	x        float64
	y, right uint64 // the bits of that result, and of the float32 that has the right value
}

// mirrors reports whether two exceptions differ only in signs.
func (c exception) mirrors(d exception) bool {
	return c.x == -d.x && c.right-c.y == d.right-d.y && (c.y^d.y)&^W32.SignBit() == 0
}

// fewestExceptions returns the way to narrow the ties of an output that is wrong least often, and where it is.
func (in *Instance) fewestExceptions(output int, inDoubt []uint64) (best TieBreak, fewest []exception) {
	ways, format := []TieBreak{noTieBreak}, in.T.Format()
	if in.T == BFloat16 {
		ways = []TieBreak{tiesOutward, tiesInward, tiesUpward}
	}
	for i, way := range ways {
		narrow := Trace("narrowTies", in.Variant, func(c *Call) {
			c.SetEncoding("dst", narrowTies(Float{Node: c.Input("y", Float32)}, c.T, way))
		})
		var exceptions []exception
		for _, encoding := range inDoubt {
			x := format.Value(encoding)
			singles, _ := in.Widening.Inner.Eval([]uint64{W32.Bits(x)})
			narrowed, _ := narrow.Eval(singles[output : output+1])
			if right, _ := in.Eval([]uint64{encoding}); narrowed[0] != right[output] {
				exceptions = append(exceptions, exception{x, singles[output], W32.Bits(format.Value(right[output]))})
			}
		}
		if i == 0 || len(exceptions) < len(fewest) {
			best, fewest = way, exceptions
		}
	}
	return best, fewest
}

// mend returns y, or the right result where x is an exception.
func mend(x, y Float, e Elem, exceptions []exception) Float {
	unit := uint64(1) << (W32.FractionBits() - e.Format().FractionBits)
	mended, atTies, suspects := Bits(y), 0, []Mask{IEqual(And(Bits(y), unit-1), unit/2)}
	for _, c := range exceptions {
		here := Equal(x, c.x)
		if slices.ContainsFunc(exceptions, c.mirrors) {
			if c.x < 0 {
				continue
			}
			here = Equal(Abs(x), c.x)
		}
		mended = ISelect(here, IAdd(mended, int(c.right)-int(c.y)), mended)
		if c.y%unit == unit/2 {
			atTies++
		} else {
			suspects = append(suspects, here)
		}
	}
	// Most exceptions are exact ties. One test for those is cheaper than many selections.
	if atTies <= 3 {
		return FromBits(mended)
	}
	return Rare(anyOf(suspects), FromBits(mended), y)
}

func anyOf(masks []Mask) Mask {
	either := masks[0]
	for _, m := range masks[1:] {
		either = either.Or(m)
	}
	return either
}
