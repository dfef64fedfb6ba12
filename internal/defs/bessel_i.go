package defs

import (
	"fmt"

	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) I0() *Function {
	return define(Function{
		Name: "I0", Family: SpecialFamily, Device: "i0 cyl_bessel_i0", Doc: "the order-zero modified Bessel function of the first kind",
		Body: unary(func(x Float) Float { return besselI(0, x) }), MaxULP: 2, Monotonic: FallingThenRising, Exact: "i0(x)",
		Special: []string{"I0(±0) = 1", "I0(±Inf) = +Inf", "I0(NaN) = NaN"},
	})
}

func (Catalog) I1() *Function {
	return define(Function{
		Name: "I1", Family: SpecialFamily, Device: "i1 cyl_bessel_i1", Doc: "the order-one modified Bessel function of the first kind",
		Body: unary(func(x Float) Float { return besselI(1, x) }), MaxULP: 2, Monotonic: Rising, Exact: "i1(x)", TieBreak: tiesOutward,
		Special: []string{"I1(±0) = ±0", "I1(±Inf) = ±Inf", "I1(NaN) = NaN"},
	})
}

// besselI is the exponential of
//
//	log I(a) = a + power·log a + s(a),  a = |x|.
//
// I(a) starts as a**order and ends as e**a/√a. So with the power -½ in the last piece and the order
// elsewhere, s is smooth at both ends, and is fitted piece by piece. The terms are coarse numbers.
// I0 starts flat, and the noise of a + s(a) would make it go up and down. So at first s is all of its logarithm.
//
// Error budget of I0, in ULP:
//
//	                                          float32  float64
//	the fits of s and the exponential, there     0.34     0.84
//	roundings in log I and the exponential       0.08     0.09
//	the last rounding                            0.50     0.50
//	total                                        0.92     1.43
//
// Error budget of I1, in ULP:
//
//	                                          float32  float64
//	the fits of s and the exponential, there     0.26     0.37
//	roundings in log I and the exponential       0.18     0.45
//	the last rounding                            0.50     0.50
//	total                                        0.94     1.32
func besselI(order int, x Float) Float {
	w := x.Width
	// Both functions overflow from about 91.9 (float64: 713.99) on, and I1(x) ≈ x/2 may underflow.
	unusual := Outside(Abs(x), 4*w.MinNormal(), ByWidth(w, 91.0, 713))
	a := Rare(unusual, Min(Abs(x), ByWidth(w, 93.0, 715)), Abs(x))
	p := halfLine(a, ByWidth(w, 15.0, 20))
	flatBelow := p.start(p.pieces / p.binades)
	s := p.curve(ByWidth(w, 5, 13), func(lo, hi float64) target {
		switch {
		case hi == Inf:
			return absolutely(fmt.Sprintf("log(i%d(x)*sqrt(x))-x", order))
		case order == 0 && lo < flatBelow:
			return absolutely("log(i0(x))")
		}
		return absolutely(fmt.Sprintf("log(i%d(x)/pow(x, %[1]d))-x", order))
	})
	power, log := Select(p.inLast(), -0.5, order), coarseLog(a)
	linear := a
	if order == 0 {
		linear = Select(p.below(flatBelow), 0, a)
	}
	fraction, n := coarseExp(linear, a.Const(1), wide{FMA(power, log.hi, s.hi), FMA(power, log.lo, s.lo)})

	anywhere := Select(Equal(x, 0), 1-order, Scale(fraction, n.Value))
	return Rare(unusual, Select(IsNaN(x), NaN, withParity(order, anywhere, x)), withParity(order, n.Scale(fraction), x))
}

// withParity turns y = f(|x|) into f(x), for a function that is even or odd as its order is.
func withParity(order int, y, x Float) Float {
	if order%2 == 0 {
		return y
	}
	return MulSign(y, x)
}
