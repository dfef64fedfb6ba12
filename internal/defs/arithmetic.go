package defs

import (
	"math"
	"math/rand/v2"
	"strings"

	. "github.com/devmath-go/devmath/internal/ir"
)

// The operations of IEEE 754. Each gives two functions: one that rounds to nearest, and one that takes a mode.
func init() {
	for _, op := range []struct {
		name, doc, inputs, exact, device, deviceRounded string
		family                                          Family
		of                                              func(v []Float) Float
		hard                                            func(*rand.Rand, Width) []float64
	}{
		{"Add", "x + y", "x y", "x + y", "add_rte", "add_rt* __fadd_r* __dadd_r*", ExactFamily,
			func(v []Float) Float { return Add(v[0], v[1]) }, hardSum},
		{"Sub", "x - y", "x y", "x - y", "sub_rte", "sub_rt* __fsub_r* __dsub_r*", ExactFamily,
			func(v []Float) Float { return Sub(v[0], v[1]) }, hardSum},
		{"Mul", "x * y", "x y", "x * y", "mul_rte", "mul_rt* __fmul_r* __dmul_r*", ExactFamily,
			func(v []Float) Float { return Mul(v[0], v[1]) }, hardProduct},
		{"Div", "x / y", "x y", "x / y", "div_rte fdivide", "div_rt* __fdiv_r* __ddiv_r*", ExactFamily,
			func(v []Float) Float { return Div(v[0], v[1]) }, hardQuotient},
		{"Recip", "1 / x", "x", "1 / x", "__frcp_rn __drcp_rn", "__frcp_r* __drcp_r*", ExactFamily,
			func(v []Float) Float { return Div(1, v[0]) }, nil},
		{"Sqrt", "the square root of x", "x", "sqrt(x)", "sqrt sqrt_rte sqrtbf16", "sqrt_rt* __fsqrt_r* __dsqrt_r*", CoreFamily,
			func(v []Float) Float { return Sqrt(v[0]) }, nil},
		{"FMA", "x*y + z as one operation", "x y z", "fma(x, y, z)", "fma fmuladd mad fmabf16", "fma_rt* __fmaf_r* __fma_r*", CoreFamily,
			func(v []Float) Float { return FMA(v[0], v[1], v[2]) }, hardFMA},
	} {
		f := Function{
			Name: op.name, Family: op.family, Device: op.device, Doc: op.doc, MaxULP: 0.5, Exact: op.exact,
			Typical: []Range{{Lo: -10, Hi: 10}}, Hard: op.hard, OwnHalf: op.name == "FMA",
			Body: func(c *Call) {
				var inputs []Float
				for name := range strings.FieldsSeq(op.inputs) {
					inputs = append(inputs, c.Float(name))
				}
				if c.T.Half() {
					c.SetFloat("dst", fmaToOdd(inputs[0], inputs[1], inputs[2], c.T))
					return
				}
				c.SetFloat("dst", RarelyNaN(Rounded(op.of(inputs), c.Mode)))
			},
		}
		if op.name == "Sqrt" {
			f.Typical = []Range{{Lo: 1e-6, Hi: 1e6, Log: true}}
			f.Special = []string{"Sqrt(±0) = ±0", "Sqrt(+Inf) = +Inf", "Sqrt(x) = NaN for x < 0", "Sqrt(NaN) = NaN"}
		}
		define(f)
		f.Name, f.Family, f.Device, f.Doc = op.name+"Rounded", RoundedFamily, op.deviceRounded, op.doc+", rounded in the given mode"
		f.MaxULP, f.Special = 0, nil
		f.Note = "Overflow, subnormals and the sign of zero are those of IEEE 754 in that mode."
		define(f)
	}
}

var _ = define(Function{
	Name: "Dim", Family: ExactFamily, Device: "fdim", Doc: "x - y where that is positive, and otherwise +0",
	Body:   binary(func(x, y Float) Float { return RarelyNaN(Select(LessEq(x, y), 0, Sub(x, y))) }),
	MaxULP: 0.5, Exact: "dim(x, y)",
	Special: []string{"Dim(+Inf, +Inf) = 0", "Dim(x, y) = NaN if either is NaN"},
	Typical: []Range{{Lo: -10, Hi: 10}}, Hard: hardSum,
})

// fmaToOdd returns x·y+z rounded to odd, for 16-bit values, whose product is exact if it is in range.
func fmaToOdd(x, y, z Float, e Elem) Float {
	w := x.Width
	product := Mul(x, y)
	sum := twoSum(product, z)
	unusual := Beyond(sum.hi, Pow2(w.MaxExp()))
	if e == BFloat16 {
		unusual = unusual.Or(Less(Abs(product), w.MinNormal()).AndNot(Equal(x, 0)).AndNot(Equal(y, 0)))
	}
	wider := twoSum(Mul(x.To(W64), y.To(W64)), z.To(W64))
	odd := Select(IsFinite(wider.hi), wider.toOdd(), wider.hi)
	return Rare(unusual, Float{Node: convert(odd.Node, Float64, Float32, ToOdd)}, sum.toOdd())
}

func hardSum(r *rand.Rand, w Width) []float64 {
	x := eitherSign(r, oneOf(r, 1, w.MaxFinite(), magnitude(r, w.MinExp()-8, w.MaxExp())))
	return []float64{x, eitherSign(r, x*oneOf(r, 1, magnitude(r, -70, 0)))}
}

// hardProduct draws factors, some of them short, whose product is near an end of the range.
func hardProduct(r *rand.Rand, w Width) []float64 {
	exponent := int(oneOf(r, 0, float64(w.MaxExp()), float64(w.MinExp()+r.IntN(4*w.FractionBits())-w.FractionBits()-4)))
	mantissa := func() float64 {
		return eitherSign(r, oneOf(r, uniform(r, 1, 2), near(r, 1, 10), float64(8+r.IntN(8))/8))
	}
	share := exponent/2 + r.IntN(w.MaxExp()) - w.MaxExp()/2
	return []float64{math.Ldexp(mantissa(), share), math.Ldexp(mantissa(), exponent-share)}
}

func hardQuotient(r *rand.Rand, w Width) []float64 {
	v := hardProduct(r, w)
	return [][]float64{{v[0], 1 / v[1]}, {v[0] * v[1], v[1]}}[r.IntN(2)]
}

func hardFMA(r *rand.Rand, w Width) []float64 {
	// A product of two short odd numbers lies halfway between floats, where the least z decides.
	odd := func() float64 { return math.Floor(magnitude(r, w.FractionBits()/2, w.FractionBits()/2+1))*2 + 1 }
	v := [][]float64{{odd(), eitherSign(r, odd())}, hardProduct(r, w)}[r.IntN(2)]
	product := w.Round(v[0]) * w.Round(v[1])
	anywhere := magnitude(r, w.MinExp()-w.FractionBits(), w.MaxExp()+1)
	return append(v, eitherSign(r, oneOf(r, 0, product, near(r, product, 10), product*magnitude(r, -120, 60), anywhere)))
}
