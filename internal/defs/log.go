package defs

import (
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

var logFunction = define(Function{
	Name: "Log", Family: CoreFamily, Device: "log", Doc: "the natural logarithm of x",
	Body: unary(log), MaxULP: 1, Exact: "log(x)",
	Special: []string{"Log(1) = 0", "Log(+Inf) = +Inf", "Log(±0) = -Inf", "Log(x) = NaN for x < 0", "Log(NaN) = NaN"},
})

func log(x Float) Float { return logSpecial(x, ByWidth(x.Width, logByPolynomial, logByTable)(x)) }

// logByTable takes x = 2**e · (1+r) / inverse, with the inverse from a table, so that
//
//	log x = log(2**e / inverse) + r + r²·p(r).
func logByTable(x Float) Float {
	a := reduceLog(x)
	tabled := a.tabled("log")
	return Add(tabled.hi, Add(a.r, logCurvature(a.r, tabled.lo)))
}

// logByPolynomial takes x = 2**e · (1+r) with |r| ≤ 1/3, so that
//
//	log x = e·log 2 + (r + r²·p(r)).
//
// Where the two terms cancel, their sum is exact. In float32, log 2 needs no low word.
func logByPolynomial(x Float) Float {
	w := x.Width
	m, e, _ := splitLog(x, int(w.Bits(1)-w.Bits(w.Round(2.0/3))))
	r := Sub(m, 1)
	p := polynomial(r, fit.Minimax{Of: "(log1p(x)-x)/(x*x)", Weight: "x*x/log1p(x)", Lo: -1.0 / 3, Hi: 1.0 / 3, Terms: 9})
	return FMA(e, math.Ln2, FMA(Mul(r, r), p, r))
}
