package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Xlogy() *Function {
	return define(Function{
		Name: "Xlogy", Family: CompositeFamily, Doc: "x * Log(y), but 0 where x is 0, as an entropy needs",
		Body: binary(xlogy), Tolerant: bodies(binary(tolerantXlogy)), MaxULP: 2, Exact: "when(x == 0 && y == y, 0, x*log(y))",
		Special: []string{
			"Xlogy(x, NaN) = NaN", "Xlogy(NaN, y) = NaN", "Xlogy(±0, y) = +0 for y that is not NaN",
			"Xlogy(x, ±0) = -Inf for x > 0, and +Inf for x < 0", "Xlogy(±Inf, 1) = NaN",
		},
	})
}

// xlogy multiplies x by both words of the logarithm. A rounded logarithm could cost two last places of the product.
//
// Error budget of Xlogy, in ULP:
//
//	                                                 float32  float64
//	the fit of the logarithm                            0.01     0.01
//	evaluating its low word                             0.05     0.05
//	multiplying that                                    0.02     0.02
//	the last rounding                                   0.50     0.50
//	total                                               0.58     0.58
//	near underflow, where that product is subnormal     1.06     1.06
func xlogy(x, y Float) Float {
	log := logMinus(y, y.Const(0))
	product := FMA(x, log.hi, Mul(x, log.lo))
	// Where either factor is zero or not finite, the low word could only spoil the result.
	plain := logAtEdges(y, log.hi)
	special := Select(isRegular(x).And(isRegular(plain)), product, Canonical(Mul(x, plain)))
	product = Rare(logUnusual(y).Or(Equal(y, 1)).Or(Beyond(x, Inf)), special, product)
	return Select(Equal(x, 0).AndNot(IsNaN(y)), 0, product)
}

// tolerantXlogy is [xlogy], but takes no rare path for a NaN, or for a y that is 1 or not positive.
func tolerantXlogy(x, y Float) Float {
	positive := Less(0, y)
	log := logMinus(Select(positive, y, 1), y.Const(0))
	plain := Select(positive, 0, Select(Equal(y, 0), -Inf, NaN))
	product := Canonical(Select(positive.AndNot(Equal(y, 1)), FMA(x, log.hi, Mul(x, log.lo)), Mul(x, plain)))
	unusual := logUnusual(Select(positive, y, 1)).Or(IsInf(x))
	return Rare(unusual, xlogy(x, y), Select(Equal(x, 0).AndNot(IsNaN(y)), 0, product))
}
