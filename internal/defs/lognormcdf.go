package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) LogNormCDF() *Function {
	return define(Function{
		Name: "LogNormCDF", Family: CompositeFamily, Doc: "the natural logarithm of NormCDF(x)",
		Note: "It keeps its accuracy in both tails, where NormCDF rounds to 0 or 1.",
		Body: unary(logNormCDF), MaxULP: 3, Monotonic: Rising, TieBreak: tiesOutward,
		Exact:   "when(x < 0, log(erfcx(-x/sqrt(2))/2)-x*x/2, log1p(-erfc(x/sqrt(2))/2))",
		Special: []string{"LogNormCDF(+Inf) = -0", "LogNormCDF(-Inf) = -Inf", "LogNormCDF(NaN) = NaN"},
	})
}

// logNormCDF finds the tail q = NormCDF(-|x|), and takes the logarithm of q, or for x > 0 that of 1 - q as a
// double word. Both steps are monotonic, and so the whole is. Far to the left q underflows, and with a = -x,
//
//	log q = -a²/2 - log a + p(1/a²),
//
// for a short polynomial p. There the same logarithm takes a in place of q.
//
// Error budget of LogNormCDF, in ULP, for a small x > 0, where the logarithm magnifies the error of q:
//
//	                          float32  float64
//	the fits, there              0.03     0.09
//	evaluating q                 0.42     0.52
//	rounding q                   0.83     0.71
//	evaluating the logarithm     0.04     0.04
//	the last rounding            0.50     0.50
//	total                        1.82     1.86
func logNormCDF(x Float) Float {
	w := x.Width
	edge := ByWidth(w, 12.0, 36)
	far := Less(-edge, x).Not()            // or NaN
	a := Min(Neg(x), Pow2(w.MaxExp()/2+2)) // whose square overflows

	q := normCDF(Neg(Abs(x)))
	probability := selectWide(Greater(x, 0), fastTwoSum(x.Const(1), Neg(q)), exactly(q))
	log := logOperand{wide: wide{Rare(far, a, probability.hi), probability.lo}}.log()

	reciprocal := Div(1, Min(a, 0x1p30)) // beyond which p is constant, and the square would underflow
	p := polynomial(Mul(reciprocal, reciprocal), fit.Minimax{
		Of: "log(erfcx(1/sqrt(2*x))/(2*sqrt(x)))", Weight: "2*x", Hi: 1 / (edge * edge), Terms: ByWidth(w, 3, 5),
	})
	asymptotic := Select(IsNaN(x), NaN, FMA(Mul(a, -0.5), a, Sub(p, log)))
	return Rare(far, asymptotic, Neg(Abs(log))) // a zero is negative too
}
