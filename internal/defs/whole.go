package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

func toWhole(mode num.Rounding) func(*Call) {
	return unary(func(x Float) Float { return RarelyNaN(Round(x, mode)) })
}

func (Catalog) Floor() *Function {
	return define(Function{
		Name: "Floor", Family: ExactFamily, Device: "floor floorbf16", Doc: "the greatest whole number that is at most x",
		Body: toWhole(num.ToNegativeInf), Exact: "rint_floor(x)",
	})
}

func (Catalog) Ceil() *Function {
	return define(Function{
		Name: "Ceil", Family: ExactFamily, Device: "ceil ceilbf16", Doc: "the least whole number that is at least x",
		Body: toWhole(num.ToPositiveInf), Exact: "rint_ceil(x)",
		Special: []string{"Ceil(-0.5) = -0"},
	})
}

func (Catalog) Trunc() *Function {
	return define(Function{
		Name: "Trunc", Family: ExactFamily, Device: "trunc truncbf16", Doc: "the whole part of x",
		Body: toWhole(num.ToZero), Exact: "rint_trunc(x)",
	})
}

func (Catalog) RoundToEven() *Function {
	return define(Function{
		Name: "RoundToEven", Family: ExactFamily, Device: "rint nearbyint rintbf16", Doc: "the nearest whole number to x, with halves going to the even one",
		Body: toWhole(num.ToNearestEven), Exact: "rint_roundeven(x)",
	})
}

func (Catalog) Round() *Function {
	return define(Function{
		Name: "Round", Family: ExactFamily, Device: "round", Doc: "the nearest whole number to x, with halves going away from zero",
		Body:  unary(func(x Float) Float { return RarelyNaN(roundAway(x)) }),
		Exact: "rint_round(x)",
	})
}

func (Catalog) RoundToInt() *Function {
	return define(Function{
		Name: "RoundToInt", Family: ExactFamily, Device: "llround lround", Doc: "the nearest integer to x, with halves going away from zero",
		Note:  "A result out of range saturates. A NaN gives math.MinInt64, as in CUDA.",
		Body:  func(c *Call) { c.SetInt("dst", Int64, saturatedInt(roundAway(c.Float("x")).To(W64))) },
		Exact: "when(x >= 0x1p63, 0x1p63-1, when(x > -0x1p63, rint_round(x), -0x1p63))",
	})
}

func (Catalog) Modf() *Function {
	return define(Function{
		Name: "Modf", Family: ExactFamily, Device: "modf", Doc: "the whole part of x and the rest, both with the sign of x",
		Body: func(c *Call) {
			x := c.Float("x")
			whole := Round(x, num.ToZero)
			rest := Sub(x, whole)
			parts := RareAll(IsNaN(rest), []Float{Canonical(x), atInfinity(x)}, []Float{whole, Copysign(rest, x)})
			c.SetFloat("whole", parts[0])
			c.SetFloat("frac", parts[1])
		},
		Exact:   "rint_trunc(x), frac(x)",
		Special: []string{"Modf(±Inf) = ±Inf, ±0", "Modf(NaN) = NaN, NaN"},
	})
}

func (Catalog) Fract() *Function {
	return define(Function{
		Name: "Fract", Family: ExactFamily, Device: "fract", Doc: "x - Floor(x), kept below 1, and Floor(x)",
		Body: func(c *Call) {
			x := c.Float("x")
			floor := Round(x, num.ToNegativeInf)
			rest := Min(1-Pow2(-c.T.Format().FractionBits-1), Sub(x, floor))
			parts := RareAll(IsNaN(rest), []Float{atInfinity(x), Canonical(x)}, []Float{Select(Equal(x, 0), x, rest), floor})
			c.SetFloat("frac", parts[0])
			c.SetFloat("floor", parts[1])
		},
		MaxULP:  0.5,
		OwnHalf: true,
		Exact:   "when(x == 0 || abs(x) == inf, copysign(0, x), min(x-rint_floor(x), nextafter(1, 0))+0*x), rint_floor(x)",
		Special: []string{"Fract(±0) = ±0, ±0", "Fract(±Inf) = ±0, ±Inf", "Fract(NaN) = NaN, NaN"},
	})
}

// atInfinity returns the fractional part of an x that is not finite.
func atInfinity(x Float) Float { return Select(IsNaN(x), NaN, Copysign(0, x)) }

// roundAway adds just under a half: a whole half would carry the largest x below 1/2 up to 1.
func roundAway(x Float) Float {
	return Round(Add(x, Copysign(0.5-Pow2(-x.Width.FractionBits()-2), x)), num.ToZero)
}

// saturatedInt converts a whole number. NaN gives the least integer.
func saturatedInt(x Float) Int {
	w := x.Width
	limit := Pow2(int(w) - 1)
	return ISelect(GreaterEq(x, limit), w.SignBit()-1, ToAnyInt(Max(x, -limit)))
}
