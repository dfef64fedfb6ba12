package defs

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Log2() *Function {
	return define(Function{
		Name: "Log2", Family: CoreFamily, Device: "log2", Doc: "the base-2 logarithm of x",
		Body: unary(base2.logarithm), MaxULP: 1, KeepsExact: true, Monotonic: Rising, Exact: "log2(x)",
		Special: []string{"Log2(1) = 0", "Log2(+Inf) = +Inf", "Log2(±0) = -Inf", "Log2(x) = NaN for x < 0", "Log2(NaN) = NaN"},
	})
}

func (Catalog) Log10() *Function {
	return define(Function{
		Name: "Log10", Family: ElementaryFamily, Device: "log10", Doc: "the base-10 logarithm of x",
		Body: unary(base10.logarithm), MaxULP: 1, KeepsExact: true, Monotonic: Rising, Exact: "log10(x)",
		Special: []string{"Log10(1) = 0", "Log10(+Inf) = +Inf", "Log10(±0) = -Inf", "Log10(x) = NaN for x < 0", "Log10(NaN) = NaN"},
	})
}

// logarithm returns log_b x. With x = 2**e · (1+r)/c, a [logArgument],
//
//	log_b x = log_b(2**e/c) + r·s(r),  s(r) = log_b(1+r)/r.
//
// Both log_b(2**e/c) and s have two words. As in [log], all but the first high word is summed
// and rounded first, which costs a quarter of a last place.
//
// Error budget of Log2 and Log10, in ULP:
//
//	                                     float32  float64
//	the fit of s                            0.01     0.20
//	evaluating the low word of s            0.02     0.02
//	rounding the sum of the small terms     0.25     0.25
//	the last rounding                       0.50     0.50
//	total                                   0.78     0.97
func (b radix) logarithm(x Float) Float {
	a := reduceLog(x)
	l, s := a.tabled(b), a.slope(b, ByWidth(x.Width, 5, 9))
	return logSpecial(x, Add(l.hi, FMA(a.r, s.hi, FMA(a.r, s.lo, l.lo))))
}

// slope returns s(r). Its high word is the constant log_b e, and its low word a polynomial of so many terms.
func (a logArgument) slope(b radix, terms int) wide {
	first := fit.Value(a.r.Width, b.log+"(exp(1))")
	rest := fit.Minimax{Of: fmt.Sprintf("%s(1+x)/x-%x", b.log, first), Weight: "1", Lo: -logRadius, Hi: logRadius, Terms: terms}
	return wide{a.r.Const(first), polynomial(a.r, rest)}
}
