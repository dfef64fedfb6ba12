package defs

import (
	"fmt"

	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Erfinv() *Function {
	return define(Function{
		Name: "Erfinv", Family: SpecialFamily, Device: "erfinv", Doc: "the inverse error function of x",
		Body: unary(erfinv), MaxULP: 2, Monotonic: Rising, Exact: "erfinv(x)",
		Special: []string{"Erfinv(±0) = ±0", "Erfinv(±1) = ±Inf", "Erfinv(x) = NaN for |x| > 1", "Erfinv(NaN) = NaN"},
	})
}

func (Catalog) Erfcinv() *Function {
	return define(Function{
		Name: "Erfcinv", Family: SpecialFamily, Device: "erfcinv", Doc: "the inverse of Erfc at x",
		Body: unary(erfcinv), MaxULP: 2, Monotonic: Falling, Exact: "erfcinv(x)",
		Special: []string{
			"Erfcinv(1) = 0", "Erfcinv(±0) = +Inf", "Erfcinv(2) = -Inf", "Erfcinv(x) = NaN for x < 0 or x > 2", "Erfcinv(NaN) = NaN",
		},
	})
}

func (Catalog) NormCDFInv() *Function {
	return define(Function{
		Name: "NormCDFInv", Family: SpecialFamily, Device: "ncdfinv", Doc: "the inverse of NormCDF at x, the standard normal quantile",
		Body: unary(normCDFInv), MaxULP: 2, Monotonic: Rising, Exact: "0-sqrt(2)*erfcinv(2*x)",
		Special: []string{
			"NormCDFInv(0.5) = 0", "NormCDFInv(±0) = -Inf", "NormCDFInv(1) = +Inf",
			"NormCDFInv(x) = NaN for x < 0 or x > 1", "NormCDFInv(NaN) = NaN",
		},
	})
}

func erfinv(x Float) Float { return gaussianQuantile(x, Sub(1, Abs(x)), 1) }

func erfcinv(x Float) Float { return gaussianQuantile(Sub(1, x), Min(x, Sub(2, x)), 1) }

func normCDFInv(x Float) Float {
	return gaussianQuantile(FMA(x, 2, -1), Min(Add(x, x), FMA(x, -2, 2)), 2)
}

// gaussianQuantile returns √k·erfinv(x), given also q = 1 - |x|. The smaller of |x| and q must be exact.
// Down to about q = 2**-16, it is
//
//	√k·erfinv|x| = min(|x|, ½) · R(q).
//
// The first factor takes out the zero at x = 0. R is fitted on pieces that shrink toward the pole at q = 0.
// A smaller q takes [farQuantile], on a rare path.
//
// Error budget of Erfinv, Erfcinv and NormCDFInv, in ULP, in the far tail:
//
//	                                   float32  float64
//	the fits, there                       0.04     0.32
//	rounding L                            0.52     0.52
//	evaluating h                          0.07     0.07
//	rounding the square of the result     0.27     0.27
//	the last rounding                     0.50     0.50
//	total                                 1.40     1.68
func gaussianQuantile(x, q Float, k float64) Float {
	const (
		binades = 16
		// Any edge from 2**-16 up would be as accurate. At this one the two methods meet with no step back.
		farBelow = 0x1.1p-16
	)
	w := x.Width
	belowOne := 1 - Pow2(-w.FractionBits()-1) // which keeps q = 1 in the last piece
	ratio := geometric(Min(q, belowOne), -binades, binades, mostPieces(w)).curve(ByWidth(w, 7, 20), func(_, _ float64) target {
		return relatively(fmt.Sprintf("sqrt(%v)*erfcinv(x)/min(1-x, 0.5)", k))
	})
	// Unless it is magnified, the low product for a tiny x is rounded so coarsely that the result can go back.
	factor := Mul(Min(Abs(x), 0.5), magnification)
	y := Copysign(Mul(FMA(factor, ratio.hi, Mul(factor, ratio.lo)), 1.0/magnification), x)

	unusual := GreaterEq(q, farBelow).Not()
	special := Select(Equal(q, 0), Copysign(Inf, x), NaN)
	return Rare(unusual, Rare(unusual.And(Less(0, q)), Copysign(farQuantile(q, k), x), special), y)
}

// farQuantile returns √k·erfcinv(q) for a small q, from
//
//	erfcinv(q)² = L + h(√L),  L = -log q,  h(√L) ≈ -log(π·L)/2.
//
// An error in h counts with 1/(2·erfcinv(q)²), which the weight of its fit approximates. L is about 11 or more.
// Both terms take the same rounded L. Then h, which falls, moves only when L does, and the sum is monotonic.
func farQuantile(q Float, k float64) Float {
	w := q.Width
	l := coarseLog(q).neg().rounded()
	h := geometric(Sqrt(l), 1, 4, 4).curve(ByWidth(w, 8, 18), func(_, _ float64) target {
		return target{"pow(erfcinv(exp(-x*x)), 2)-x*x", "0.6/max(x*x, 11)"}
	})
	return Sqrt(Mul(Add(Add(l, h.hi), h.lo), k))
}
