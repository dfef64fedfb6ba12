package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// The operations of IEEE 754. Formulas refer to those that have a name.
var (
	AddFunction = defineArithmetic("add_rt* __fadd_r* __dadd_r*", Function{
		Name: "Add", Family: ExactFamily, Device: "add_rte", Doc: "x + y", Exact: "x + y", Commutes: true,
		Body: arithmetic(func(c *Call) Float { return Add(c.Float("x"), c.Float("y")) }),
	})
	SubFunction = defineArithmetic("sub_rt* __fsub_r* __dsub_r*", Function{
		Name: "Sub", Family: ExactFamily, Device: "sub_rte", Doc: "x - y", Exact: "x - y",
		Body: arithmetic(func(c *Call) Float { return Sub(c.Float("x"), c.Float("y")) }),
	})
	MulFunction = defineArithmetic("mul_rt* __fmul_r* __dmul_r*", Function{
		Name: "Mul", Family: ExactFamily, Device: "mul_rte", Doc: "x * y", Exact: "x * y", Commutes: true,
		Body: arithmetic(func(c *Call) Float { return Mul(c.Float("x"), c.Float("y")) }),
	})
	DivFunction = defineArithmetic("div_rt* __fdiv_r* __ddiv_r*", Function{
		Name: "Div", Family: ExactFamily, Device: "div_rte fdivide", Doc: "x / y", Exact: "x / y",
		Body: arithmetic(func(c *Call) Float { return Div(c.Float("x"), c.Float("y")) }),
	})
	recipFunction = defineArithmetic("__frcp_r* __drcp_r*", Function{
		Name: "Recip", Family: ExactFamily, Device: "__frcp_rn __drcp_rn", Doc: "1 / x", Exact: "1 / x",
		Body: arithmetic(func(c *Call) Float { return Div(1, c.Float("x")) }),
	})
	_ = defineArithmetic("sqrt_rt* __fsqrt_r* __dsqrt_r*", Function{
		Name: "Sqrt", Family: CoreFamily, Device: "sqrt sqrt_rte sqrtbf16", Doc: "the square root of x", Exact: "sqrt(x)",
		Body:    arithmetic(func(c *Call) Float { return Sqrt(c.Float("x")) }),
		Special: []string{"Sqrt(±0) = ±0", "Sqrt(+Inf) = +Inf", "Sqrt(x) = NaN for x < 0", "Sqrt(NaN) = NaN"},
	})
	_ = defineArithmetic("fma_rt* __fmaf_r* __fma_r*", Function{
		Name: "FMA", Family: CoreFamily, Device: "fma fmuladd mad fmabf16", Doc: "x*y + z as one operation", Exact: "fma(x, y, z)",
		OwnHalf: true,
		Body: func(c *Call) {
			x, y, z := c.Float("x"), c.Float("y"), c.Float("z")
			if c.T.Half() {
				c.SetFloat("dst", fmaToOdd(x, y, z, c.T))
				return
			}
			c.SetFloat("dst", RarelyNaN(Rounded(FMA(x, y, z), c.Mode)))
		},
	})
)

// arithmetic returns the body that rounds one operation in the mode of the call.
func arithmetic(operation func(*Call) Float) func(*Call) {
	return func(c *Call) { c.SetFloat("dst", RarelyNaN(Rounded(operation(c), c.Mode))) }
}

// defineArithmetic adds two functions: f, which rounds to nearest and is returned, and one that takes a mode.
func defineArithmetic(roundedDevice string, f Function) *Function {
	rounded := f
	rounded.Name, rounded.Family, rounded.Device = f.Name+"Rounded", RoundedFamily, roundedDevice
	rounded.Doc, rounded.Special = f.Doc+", rounded in the given mode", nil
	rounded.Note = "Overflow, subnormals and the sign of zero are those of IEEE 754 in that mode."
	define(rounded)
	f.MaxULP = 0.5
	return define(f)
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
