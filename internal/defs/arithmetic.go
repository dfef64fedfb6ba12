package defs

import (
	"strings"

	. "github.com/devmath-go/devmath/internal/ir"
)

// The operations of IEEE 754. Each gives two functions: one that rounds to nearest, and one that takes a mode.
func init() {
	for _, op := range []struct {
		name, doc, inputs, exact, device, deviceRounded string
		family                                          Family
		of                                              func(v []Float) Float
	}{
		{"Add", "x + y", "x y", "x + y", "add_rte", "add_rt* __fadd_r* __dadd_r*", ExactFamily,
			func(v []Float) Float { return Add(v[0], v[1]) }},
		{"Sub", "x - y", "x y", "x - y", "sub_rte", "sub_rt* __fsub_r* __dsub_r*", ExactFamily,
			func(v []Float) Float { return Sub(v[0], v[1]) }},
		{"Mul", "x * y", "x y", "x * y", "mul_rte", "mul_rt* __fmul_r* __dmul_r*", ExactFamily,
			func(v []Float) Float { return Mul(v[0], v[1]) }},
		{"Div", "x / y", "x y", "x / y", "div_rte fdivide", "div_rt* __fdiv_r* __ddiv_r*", ExactFamily,
			func(v []Float) Float { return Div(v[0], v[1]) }},
		{"Recip", "1 / x", "x", "1 / x", "__frcp_rn __drcp_rn", "__frcp_r* __drcp_r*", ExactFamily,
			func(v []Float) Float { return Div(1, v[0]) }},
		{"Sqrt", "the square root of x", "x", "sqrt(x)", "sqrt sqrt_rte sqrtbf16", "sqrt_rt* __fsqrt_r* __dsqrt_r*", CoreFamily,
			func(v []Float) Float { return Sqrt(v[0]) }},
		{"FMA", "x*y + z as one operation", "x y z", "fma(x, y, z)", "fma fmuladd mad fmabf16", "fma_rt* __fmaf_r* __fma_r*", CoreFamily,
			func(v []Float) Float { return FMA(v[0], v[1], v[2]) }},
	} {
		f := Function{
			Name: op.name, Family: op.family, Device: op.device, Doc: op.doc, MaxULP: 0.5, Exact: op.exact,
			OwnHalf: op.name == "FMA",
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
