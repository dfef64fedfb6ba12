package defs

import (
	"math"

	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) LogAddExp() *Function {
	return define(Function{
		Name: "LogAddExp", Family: CompositeFamily, Doc: "Log(Exp(x) + Exp(y)), with no overflow or underflow on the way",
		Note: "The error is in ULP of the result or of max(x, y), whichever has the larger magnitude.",
		Body: binary(logAddExp), MaxULP: 2, Commutes: true,
		Exact: "when(x == y, x+log(2), max(x, y)+log1p(exp(-abs(x-y))))", ErrorScale: "max(x, y)",
		Special: []string{
			"LogAddExp(x, y) = NaN if either is NaN", "LogAddExp(-Inf, -Inf) = -Inf",
			"LogAddExp(x, -Inf) = x for x other than zero", "LogAddExp(x, +Inf) = +Inf for x that is not NaN",
		},
	})
}

// logAddExp takes the larger operand m out of the logarithm. With the gap d = |x - y|,
//
//	log(e**x + e**y) = m + log(1 + e**-d).
//
// The two terms may cancel, and a rounded d would cost up to d last places of the exponential. So every step has two words.
//
// A wide gap, such as that to -Inf, is cut to one whose exponential is still too small to change m. That fails only
// if m is tiny too. Then the second term is e**-d itself, which a rare path scales, as it may be subnormal.
//
// Error budget of LogAddExp, in ULP, for a tiny m that cancels half of the exponential:
//
//	                                   float32  float64
//	the fit of the exponential, there     0.05     0.07
//	evaluating it                         0.07     0.07
//	rounding it                           1.00     1.00
//	the last rounding                     0.50     0.50
//	total                                 1.62     1.64
func logAddExp(x, y Float) Float {
	w := x.Width
	wideGap, tiny := ByWidth(w, 40.0, 100), ByWidth(w, 0x1p-28, 0x1p-80)
	m := Max(x, y)
	gap := twoSum(Min(x, y), Neg(m)) // which is -d
	narrow := Less(-wideGap, gap.hi)
	notFinite := Unordered(x, y).Or(Beyond(m, Inf))
	unusual := notFinite.Or(Less(Abs(m), tiny).AndNot(narrow))

	exponent := Rare(unusual, Max(gap.hi, -expLimit(w)), Max(gap.hi, -wideGap))
	n := Nearest(exponent, math.Log2E, expTableBits)
	r := Add(baseE.remainder(exponent, n), Select(narrow, gap.lo, 0))
	t, epsilon := tabledPower(n, 1)
	bracket := FMA(r, baseE.expSlope(n, r), epsilon)

	power := n.Scale(t)
	log := wideLog1p(fastTwoFMA(power, bracket, power))
	sum := twoSum(m, log.hi)

	besideTiny := Add(m, scaleAnywhere(FMA(t, bracket, t), n))
	return Rare(unusual, Select(notFinite, Select(Unordered(x, y), NaN, m), besideTiny), Add(sum.hi, Add(sum.lo, log.lo)))
}

// wideLog1p returns log(1+e) in two words, for e in (0, 1]. It is [logOperand.log] with the roundings kept.
func wideLog1p(e wide) wide {
	u := fastTwoSum(e.hi.Const(1), e.hi)
	a, factor := logOperand{wide: u}.reduce()
	r := fastTwoFMA(u.lo, factor, a.r)
	tabled := a.tabled(baseE)
	head := fastTwoSum(tabled.hi, r.hi)
	return wide{head.hi, logCurvature(r.hi, FMA(e.lo, factor, Add(Add(head.lo, r.lo), tabled.lo)))}
}
