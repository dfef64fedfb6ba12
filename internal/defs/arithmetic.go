package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// The operations of IEEE 754. Each rounds to nearest, and has a form that takes a mode.

func (Catalog) Add() *Function {
	return define(withScalarForm(Function{
		Name: "Add", Family: ExactFamily, Device: "add_rte", Doc: "x + y", Exact: "x + y", MaxULP: 0.5, Commutes: true,
		Body:        arithmetic(func(c *Call) Float { return Add(c.Float("x"), c.Float("y")) }),
		IntegerForm: integerAdd(), ComplexForm: complexAdd(),
	}, realTypes, "x + c", "x + c", func(x, c Float) Float { return RarelyNaN(Add(x, c)) }))
}

func (Catalog) Sub() *Function {
	return define(Function{
		Name: "Sub", Family: ExactFamily, Device: "sub_rte", Doc: "x - y", Exact: "x - y", MaxULP: 0.5,
		Body:        arithmetic(func(c *Call) Float { return Sub(c.Float("x"), c.Float("y")) }),
		IntegerForm: integerSub(), ComplexForm: complexSub(),
	})
}

func (Catalog) Mul() *Function {
	return define(withScalarForm(Function{
		Name: "Mul", Family: ExactFamily, Device: "mul_rte", Doc: "x * y", Exact: "x * y", MaxULP: 0.5, Commutes: true,
		Body:        arithmetic(func(c *Call) Float { return Mul(c.Float("x"), c.Float("y")) }),
		IntegerForm: integerMul(), ComplexForm: Catalog{}.CMul(),
	}, realTypes, "x * c", "x * c", func(x, c Float) Float { return RarelyNaN(Mul(x, c)) }))
}

func (Catalog) Div() *Function {
	return define(withScalarForm(Function{
		Name: "Div", Family: ExactFamily, Device: "div_rte fdivide", Doc: "x / y", Exact: "x / y", MaxULP: 0.5,
		Body:        arithmetic(func(c *Call) Float { return Div(c.Float("x"), c.Float("y")) }),
		IntegerForm: integerDiv(), ComplexForm: Catalog{}.CDiv(),
	}, realTypes, "x / c", "x / c", func(x, c Float) Float { return RarelyNaN(Div(x, c)) }))
}

func (Catalog) Recip() *Function {
	return define(Function{
		Name: "Recip", Family: ExactFamily, Device: "__frcp_rn __drcp_rn", Doc: "1 / x", Exact: "1 / x", MaxULP: 0.5,
		Body: arithmetic(func(c *Call) Float { return Div(1, c.Float("x")) }),
	})
}

func (Catalog) Sqrt() *Function {
	return define(Function{
		Name: "Sqrt", Family: CoreFamily, Device: "sqrt sqrt_rte sqrtbf16", Doc: "the square root of x", Exact: "sqrt(x)", MaxULP: 0.5,
		Body:    arithmetic(func(c *Call) Float { return Sqrt(c.Float("x")) }),
		Special: []string{"Sqrt(±0) = ±0", "Sqrt(+Inf) = +Inf", "Sqrt(x) = NaN for x < 0", "Sqrt(NaN) = NaN"},
	})
}

func (Catalog) FMA() *Function {
	return define(Function{
		Name: "FMA", Family: CoreFamily, Device: "fma fmuladd mad fmabf16", Doc: "x*y + z as one operation", Exact: "fma(x, y, z)", MaxULP: 0.5,
		OwnHalf: true,
		Body: func(c *Call) {
			x, y, z := c.Float("x"), c.Float("y"), c.Float("z")
			if c.T.Half() {
				c.SetFloat("dst", fmaToOdd(x, y, z, c.T))
				return
			}
			c.SetFloat("dst", RarelyNaN(Rounded(FMA(x, y, z), c.Mode)))
		},
		HalfInAssembly: func(c *Call, directed bool) Float {
			x, y, z := c.Float("x"), c.Float("y"), c.Float("z")
			if directed {
				return oddNeighbour(FMA(x, y, z))
			}
			return maskedFMAToOdd(x, y, z, c.T)
		},
	})
}

func (c Catalog) AddRounded() *Function   { return inAnyMode(c.Add(), "add_rt* __fadd_r* __dadd_r*") }
func (c Catalog) SubRounded() *Function   { return inAnyMode(c.Sub(), "sub_rt* __fsub_r* __dsub_r*") }
func (c Catalog) MulRounded() *Function   { return inAnyMode(c.Mul(), "mul_rt* __fmul_r* __dmul_r*") }
func (c Catalog) DivRounded() *Function   { return inAnyMode(c.Div(), "div_rt* __fdiv_r* __ddiv_r*") }
func (c Catalog) RecipRounded() *Function { return inAnyMode(c.Recip(), "__frcp_r* __drcp_r*") }
func (c Catalog) SqrtRounded() *Function {
	return inAnyMode(c.Sqrt(), "sqrt_rt* __fsqrt_r* __dsqrt_r*")
}
func (c Catalog) FMARounded() *Function { return inAnyMode(c.FMA(), "fma_rt* __fmaf_r* __fma_r*") }

// arithmetic returns the body that rounds one operation in the mode of the call.
func arithmetic(operation func(*Call) Float) func(*Call) {
	return func(c *Call) { c.SetFloat("dst", RarelyNaN(Rounded(operation(c), c.Mode))) }
}

// inAnyMode defines the form of an operation that takes a rounding mode.
func inAnyMode(nearest *Function, device string) *Function {
	return define(Function{
		Name: nearest.Name + "Rounded", Family: RoundedFamily, Device: device, Doc: nearest.Doc + ", rounded in the given mode",
		Note: "Overflow, subnormals and the sign of zero are those of IEEE 754 in that mode.",
		Body: nearest.Body, OwnHalf: nearest.OwnHalf, Commutes: nearest.Commutes, Exact: nearest.Exact,
	})
}

func (Catalog) Dim() *Function {
	return define(Function{
		Name: "Dim", Family: ExactFamily, Device: "fdim", Doc: "x - y where that is positive, and otherwise +0",
		Body:   binary(func(x, y Float) Float { return RarelyNaN(Select(LessEq(x, y), 0, Sub(x, y))) }),
		MaxULP: 0.5, Exact: "dim(x, y)",
		Special: []string{"Dim(+Inf, +Inf) = 0", "Dim(x, y) = NaN if either is NaN"},
	})
}

// fmaToOdd returns x·y+z rounded to odd, for 16-bit values, whose product is exact if it is in range.
func fmaToOdd(x, y, z Float, e Elem) Float {
	w := x.Width
	product := Mul(x, y)
	sum := twoSum(product, z)
	unusual := Beyond(sum.hi, Pow2(w.MaxExp()))
	if e == BFloat16 {
		unusual = unusual.Or(underflows(product, x, y))
	}
	return Rare(unusual, wideFMAToOdd(x, y, z), sum.toOdd())
}

// maskedFMAToOdd is [fmaToOdd], but an infinite z, as in a mask, takes no rare path. It may give any NaN.
func maskedFMAToOdd(x, y, z Float, e Elem) Float {
	const harmless = 0x1p100 // a product with which no sum overflows
	product := Mul(x, y)
	odd := twoSum(product, z).toOdd()
	if e == Float16 {
		return odd
	}
	huge, tiny := Beyond(product, harmless), underflows(product, x, y)
	mended := Rare(huge.And(IsFinite(x)).And(IsFinite(y)).Or(tiny), wideFMAToOdd(x, y, z), odd)
	return Mend(huge.Or(tiny), mended, odd)
}

func underflows(product, x, y Float) Mask {
	return Less(Abs(product), x.Width.MinNormal()).AndNot(Equal(x, 0)).AndNot(Equal(y, 0))
}

func wideFMAToOdd(x, y, z Float) Float {
	wider := twoSum(Mul(x.To(W64), y.To(W64)), z.To(W64))
	odd := Select(IsFinite(wider.hi), wider.toOdd(), wider.hi)
	return Float{Node: convert(odd.Node, Float64, Float32, ToOdd)}
}

// oddNeighbour rounds an operation to odd, by rounding it both ways. If those agree, the upper has the right zero.
func oddNeighbour(operation Float) Float {
	below, above := Rounded(operation, num.ToNegativeInf), Rounded(operation, num.ToPositiveInf)
	return Select(AnyBits(Bits(below), 1), below, above)
}
