package defs

import (
	"math"

	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Hypot() *Function {
	return defineNorm(Function{
		Name: "Hypot", Device: "hypot", Doc: "Sqrt(x*x + y*y)", KeepsExact: true, Exact: "hypot(x, y)",
		Special: []string{"Hypot(±Inf, y) = +Inf for any y", "Hypot(x, ±Inf) = +Inf for any x", "Hypot(±Inf, NaN) = +Inf", "Hypot(±0, ±0) = 0"},
	}, euclideanNorm, tolerantEuclideanNorm, "x", "y")
}

func (Catalog) Rhypot() *Function {
	return defineNorm(Function{
		Name: "Rhypot", Device: "rhypot", Doc: "1/Sqrt(x*x + y*y)", Exact: "1/hypot(x, y)",
		Special: []string{"Rhypot(±Inf, y) = 0 for any y", "Rhypot(x, ±Inf) = 0 for any x", "Rhypot(±Inf, NaN) = 0", "Rhypot(±0, ±0) = +Inf"},
	}, reciprocalNorm, tolerantReciprocalNorm, "x", "y")
}

func (Catalog) Norm3() *Function {
	return defineNorm(Function{
		Name: "Norm3", Device: "len3 norm3d", Doc: "Sqrt(x*x + y*y + z*z)", Exact: "hypot(hypot(x, y), z)",
		Special: []string{"Norm3(x, y, z) = +Inf if any is infinite", "Norm3(NaN, 1, ±Inf) = +Inf", "Norm3(±0, ±0, ±0) = 0"},
	}, euclideanNorm, tolerantEuclideanNorm, "x", "y", "z")
}

func (Catalog) Rnorm3() *Function {
	return defineNorm(Function{
		Name: "Rnorm3", Device: "rlen3 rnorm3d", Doc: "1/Sqrt(x*x + y*y + z*z)", Exact: "1/hypot(hypot(x, y), z)",
		Special: []string{"Rnorm3(x, y, z) = 0 if any is infinite", "Rnorm3(NaN, 1, ±Inf) = 0", "Rnorm3(±0, ±0, ±0) = +Inf"},
	}, reciprocalNorm, tolerantReciprocalNorm, "x", "y", "z")
}

func (Catalog) Norm4() *Function {
	return defineNorm(Function{
		Name: "Norm4", Device: "len4 norm4d", Doc: "Sqrt(x*x + y*y + z*z + w*w)", Exact: "hypot(hypot(x, y), hypot(z, w))",
		Special: []string{"Norm4(x, y, z, w) = +Inf if any is infinite", "Norm4(NaN, 1, 1, ±Inf) = +Inf", "Norm4(±0, ±0, ±0, ±0) = 0"},
	}, euclideanNorm, tolerantEuclideanNorm, "x", "y", "z", "w")
}

func (Catalog) Rnorm4() *Function {
	return defineNorm(Function{
		Name: "Rnorm4", Device: "rlen4 rnorm4d", Doc: "1/Sqrt(x*x + y*y + z*z + w*w)", Exact: "1/hypot(hypot(x, y), hypot(z, w))",
		Special: []string{"Rnorm4(x, y, z, w) = 0 if any is infinite", "Rnorm4(NaN, 1, 1, ±Inf) = 0", "Rnorm4(±0, ±0, ±0, ±0) = +Inf"},
	}, reciprocalNorm, tolerantReciprocalNorm, "x", "y", "z", "w")
}

func defineNorm(f Function, norm, tolerant func(...Float) Float, inputs ...string) *Function {
	f.Family, f.MaxULP = ElementaryFamily, 1
	f.Note = "No step on the way overflows or underflows."
	body := func(norm func(...Float) Float) func(*Call) {
		return func(c *Call) {
			var v []Float
			for _, name := range inputs {
				v = append(v, c.Float(name))
			}
			c.SetFloat("dst", norm(v...))
		}
	}
	f.Body, f.Tolerant = body(norm), bodies(body(tolerant))
	return define(f)
}

// euclideanNorm takes the sum of squares in two words, S = hi + lo, and corrects its root by a step of Newton's method:
//
//	√S ≈ root + (S - root²)/(2·root),  root = √hi.
//
// Error budget of Hypot and CAbs, in ULP:
//
//	                      float32  float64
//	the error of S           0.41     0.41
//	the rough 1/(2·root)     0.03     0.03
//	the last rounding        0.50     0.50
//	total                    0.94     0.94
//
// Error budget of Norm3 and Norm4, in ULP:
//
//	                                            float32  float64
//	the rough 1/(2·root)                           0.10     0.10
//	the last rounding                              0.50     0.50
//	total                                          0.60     0.60
//	subnormal result: half the total, plus 0.5     0.80     0.80
func euclideanNorm(v ...Float) Float { return normAnywhere(v, 1, sumOfSquares(v), rootOfSum) }

func rootOfSum(s wide) Float { return refinedRoot(Sqrt(s.hi), s) }

func refinedRoot(root Float, s wide) Float {
	return FMA(Add(FMA(Neg(root), root, s.hi), s.lo), roughHalfReciprocal(root), root)
}

// reciprocalNorm takes the sum of squares in two words, S, and is then as [rsqrt], with r = S·y² - 1.
//
// Error budget of Rhypot, in ULP:
//
//	                                            float32  float64
//	the polynomial in r                            0.03     0.01
//	the error of S                                 0.25     0.25
//	the last rounding                              0.50     0.50
//	total                                          0.78     0.76
//	subnormal result: half the total, plus 0.5     0.89     0.88
//
// Error budget of Rnorm3 and Rnorm4, in ULP:
//
//	                                            float32  float64
//	the polynomial in r                            0.03     0.01
//	the last rounding                              0.50     0.50
//	total                                          0.53     0.51
//	subnormal result: half the total, plus 0.5     0.77     0.76
func reciprocalNorm(v ...Float) Float {
	return normAnywhere(v, -1, sumOfSquares(v), reciprocalRootOfSum)
}

func reciprocalRootOfSum(s wide) Float {
	e, terms := shortInverseSqrt(s.hi)
	return e.corrected(e.y, FMA(s.lo, e.yPower(2), e.residual()), terms)
}

// normAnywhere returns root(sum), the length of v to the power 1 or -1, given the sum of its squares.
// Where that is too near an end of the range, it sums again with v scaled by a power of two.
func normAnywhere(v []Float, power int, sum wide, root func(wide) Float) Float {
	exponents := sum.hi.Width.MaxExp() + 1
	// Within the limit, the low word of the sum is normal. The shift brings the sum of any other v into the normal range.
	limit, shift := Pow2(exponents*5/8), exponents*3/4

	largest := largestNumber(v)
	unusual := Outside(sum.hi, 1/limit, limit)
	extreme := unusual.And(Less(0, largest)).And(Less(largest, Inf)).AndNot(IsNaN(sum.hi))
	towardOne := func(k int) Float { return Select(Less(sum.hi, 1), Pow2(k), Pow2(-k)) }

	// The other lanes are scaled to zero, as underflow in any lane is slow.
	var scaled []Float
	for _, x := range v {
		scaled = append(scaled, Mul(x, Select(extreme, towardOne(shift), 0)))
	}
	y := root(rareWide(unusual, rareWide(extreme, sumOfSquares(scaled), exactly(sum.hi.Const(1))), sum))

	edge := Select(Equal(largest, Inf), math.Pow(Inf, float64(power)), Select(IsNaN(sum.hi), NaN, math.Pow(0, float64(power))))
	return Rare(unusual, Rare(extreme, Mul(y, towardOne(-power*shift)), edge), y)
}

// largestNumber returns the largest magnitude. Max drops a NaN in its first operand, so an infinity wins.
func largestNumber(v []Float) Float {
	largest := v[0].Const(0)
	for _, x := range v {
		largest = Max(Abs(x), largest)
	}
	return largest
}

// sumOfSquares returns the plain sum and its error. It sorts a pair, which halves that error, and makes Hypot(x, y) = Hypot(y, x).
func sumOfSquares(v []Float) wide {
	if len(v) == 2 {
		return sumOfTwoSquares(Max(Abs(v[0]), Abs(v[1])), Min(Abs(v[1]), Abs(v[0])))
	}
	sum := Mul(v[0], v[0])
	for _, x := range v[1:] {
		sum = FMA(x, x, sum)
	}
	// Added again on top of their sum, the squares need no sorting for each rounding error to be known.
	twice := fastTwoFMA(v[0], v[0], sum)
	for _, x := range v[1:] {
		next := fastTwoFMA(x, x, twice.hi)
		twice = wide{next.hi, Add(twice.lo, next.lo)}
	}
	return wide{sum, Add(FMA(sum, -2, twice.hi), twice.lo)}
}

// sumOfTwoSquares returns a²+b², to within a rounding of b².
func sumOfTwoSquares(a, b Float) wide {
	sum := FMA(a, a, Mul(b, b))
	return wide{sum, FMA(b, b, FMA(a, a, Neg(sum)))}
}
