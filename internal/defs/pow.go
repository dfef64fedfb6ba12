package defs

import (
	"math"
	"math/rand/v2"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

var _ = define(Function{
	Name: "Pow", Family: CoreFamily, Device: "pow", Doc: "x**y",
	Body: binary(pow), MaxULP: 1, KeepsExact: true, Exact: "pow(x, y)",
	Special: []string{
		"Pow(x, ±0) = 1 for any x", "Pow(1, y) = 1 for any y", "Pow(-1, ±Inf) = 1",
		"Pow(±0, y) = ±Inf for an odd y < 0, and +Inf for any other y < 0",
		"Pow(±0, y) = ±0 for an odd y > 0, and +0 for any other y > 0",
		"Pow(x, +Inf) = +Inf for |x| > 1, and +0 for |x| < 1",
		"Pow(x, -Inf) = +0 for |x| > 1, and +Inf for |x| < 1",
		"Pow(±Inf, y) = Pow(±0, -y)",
		"Pow(x, y) = NaN for finite x < 0 and finite y that is not whole",
	},
	Typical: []Range{{Lo: 0.01, Hi: 100}, {Lo: -10, Hi: 10}},
	Hard: func(r *rand.Rand, w Width) []float64 {
		x := w.Round(hardLogarithm(r, w)[0])
		y := oneOf(r, hardExponent(r, w)/math.Log2(x), uniform(r, -130, 130))
		if r.IntN(4) == 0 {
			return []float64{oneOf(r, -x, float64(r.IntN(41)-20)), math.Round(oneOf(r, y, y/8))}
		}
		return []float64{x, y}
	},
})

// pow is 2**(y·log2|x|), with the logarithm in two words. Its error is multiplied
// by y, so a large y takes a second, more careful logarithm.
func pow(x, y Float) Float {
	w := x.Width
	a := reduceLog(x)
	log := a.slope("log2", ByWidth(w, 5, 10)).mulAdd(a.r, a.tabled("log2"))
	largeY := Beyond(y, 128)
	needsCare := largeY.And(Less(Abs(Mul(y, log.hi)), expLimit(w)))
	log = rareWide(largeY, rareWide(needsCare, a.preciseLog2(), log), log)

	n := Nearest(y, log.rounded(), expTableBits)
	fraction := exp2Fraction(n, FMA(y, log.lo, FMA(y, log.hi, Neg(n.Value))))

	unusual := logUnusual(x).Or(largeY).Or(Beyond(n.Value, float64(-w.MinExp()-1)))
	return Rare(unusual, powSpecial(x, y, fraction, n), n.Scale(fraction))
}

// preciseLog2 carries the first three terms of the series of log2(1+r) in two words.
func (a logArgument) preciseLog2() wide {
	r := a.r
	rest := polynomial(r, fit.Minimax{
		Of: "(log1p(x)-x+x*x/2-x*x*x/3)/pow(x,4)/log(2)", Weight: "1024*x*x*x",
		Lo: -logRadius, Hi: logRadius, Terms: ByWidth(r.Width, 3, 8),
	})
	third := wideConst(r, "1/(3*log(2))")
	sum := fastTwoSum(third.hi, FMA(rest, r, third.lo))
	return sum.mulAdd(r, wideConst(r, "-1/(2*log(2))")).mulAdd(r, wideConst(r, "1/log(2)")).mulAdd(r, a.tabled("log2"))
}

// powSpecial returns x**y for any x and y, given |x|**y = fraction·2**floor(n) where that is in range.
func powSpecial(x, y, fraction Float, n Step) Float {
	a := Abs(x)
	inRange := Less(Abs(n.Value), expLimit(x.Width)).And(Less(0, a)).And(Less(a, Inf))
	// Elsewhere the sign of (|x|-1)·y decides, and where that is zero or has none the result is 1.
	direction := Mul(Sub(a, 1), y)
	extreme := Select(Greater(direction, 0), Inf, Select(Less(direction, 0), 0, 1))
	result := Select(inRange, scaleAnywhere(fraction, n), extreme)

	half := Mul(y, 0.5)
	whole := Equal(Round(y, num.ToZero), y)
	odd := whole.AndNot(Equal(Round(half, num.ToZero), half))
	result = Select(odd, Copysign(result, x), result)

	invalid := Less(x, 0).And(Less(a, Inf)).AndNot(whole)
	undefined := Unordered(x, y).AndNot(Equal(x, 1)).AndNot(Equal(y, 0))
	return Select(invalid.Or(undefined), NaN, result)
}
