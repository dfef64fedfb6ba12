package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

func predicate(test func(Float) Mask) func(*Call) {
	return func(c *Call) { c.SetBool("dst", test(c.Float("x"))) }
}

const isNormalFormula = "abs(x) < inf && abs(x) >= minnormal"

func (Catalog) IsNaN() *Function {
	return define(Function{
		Name: "IsNaN", Family: ExactFamily, Device: "isnan __isnan", Doc: "whether x is a NaN",
		Body: predicate(IsNaN), Exact: "x != x",
	})
}

func (Catalog) IsInf() *Function {
	return define(Function{
		Name: "IsInf", Family: ExactFamily, Device: "isinf __isinf", Doc: "whether x is an infinity",
		Body: predicate(IsInf), Exact: "abs(x) == inf",
	})
}

func (Catalog) IsFinite() *Function {
	return define(Function{
		Name: "IsFinite", Family: ExactFamily, Device: "isfinite __finite", Doc: "whether x is neither an infinity nor a NaN",
		Body: predicate(IsFinite), Exact: "abs(x) < inf",
	})
}

func (Catalog) IsNormal() *Function {
	return define(Function{
		Name: "IsNormal", Family: ExactFamily, Device: "isnormal", Doc: "whether x is finite, and neither zero nor subnormal",
		Body:    func(c *Call) { c.SetBool("dst", notNormal(c.Float("x"), c.T).Not()) },
		OwnHalf: true,
		Exact:   isNormalFormula,
	})
}

func (Catalog) Classify() *Function {
	return define(Function{
		Name: "Classify", Family: ExactFamily, Device: "fpclassify", Doc: "the class of x",
		Body:    func(c *Call) { c.SetInt("dst", Class, classify(c.Float("x"), c.T)) },
		OwnHalf: true,
		Exact:   "when(" + isNormalFormula + ", 4, when(x != x, 0, when(abs(x) == inf, 1, when(x == 0, 2, 3))))",
	})
}

func notNormal(x Float, e Elem) Mask { return Outside(Abs(x), e.Format().MinNormal(), Inf) }

func classify(x Float, e Elem) Int {
	small := ISelect(Equal(x, 0), int(num.Zero), int(num.Subnormal))
	other := ISelect(IsFinite(x), small, ISelect(IsNaN(x), int(num.NaN), int(num.Infinite)))
	return RareInt(notNormal(x, e), other, other.Const(int(num.Normal)))
}
