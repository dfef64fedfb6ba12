package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Logit() *Function {
	return define(Function{
		Name: "Logit", Family: CompositeFamily, Doc: "Log(x/(1-x)), the inverse of Sigmoid",
		Note: "It keeps its accuracy where x is near 0.5.",
		Body: unary(logit), MaxULP: 2, Monotonic: Rising, Exact: "log(x/(1-x))",
		Special: []string{"Logit(0.5) = +0", "Logit(±0) = -Inf", "Logit(1) = +Inf", "Logit(x) = NaN for x < 0 or x > 1", "Logit(NaN) = NaN"},
	})
}

// logit forms the odds x/(1-x) as a double word, whose logarithm is accurate even where they are near 1.
// The odds of a subnormal x are x itself, which a power of two brings into the range of a [logOperand].
//
// Error budget of Logit, in ULP, a few floats from x = 1/2:
//
//	                                       float32  float64
//	what the division leaves out              0.13     0.13
//	roundings in the low word of the odds     0.69     0.69
//	evaluating the logarithm                  0.07     0.07
//	the last rounding                         0.50     0.50
//	total                                     1.39     1.39
func logit(x Float) Float {
	const boost = 64
	unusual := Outside(x, x.Width.MinNormal(), 1)
	odds := exactly(x).div(fastTwoSum(x.Const(1), Neg(x)))
	y := logOperand{
		wide:         rareWide(unusual, exactly(Mul(x, Pow2(boost))), odds),
		moreExponent: func(e Float) Float { return Rare(unusual, Sub(e, boost), e) },
	}.log()
	atEdges := Select(Equal(x, 0), -Inf, Select(Equal(x, 1), Inf, NaN))
	return Mend(unusual, Select(Less(0, x).And(Less(x, 1)), y, atEdges), y)
}
