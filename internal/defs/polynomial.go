package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// polynomial evaluates a fit at x.
func polynomial(x Float, m fit.Minimax) Float { return evaluate(x, m.Coefficients(x.Width)) }

// shortPolynomial is [polynomial] in the fewest operations. It is for float64 in
// a float32 kernel, where each value is two vectors, which hide each other's waits.
// It also never squares x, which is slow where the square underflows.
func shortPolynomial(x Float, m fit.Minimax) Float {
	c := m.Coefficients(x.Width)
	return horner(x, len(c), func(k int) Float { return x.Const(c[k]) }, false)
}

// evaluate returns the polynomial of x with the given coefficients, the constant first.
func evaluate(x Float, c []float64) Float {
	return horner(x, len(c), func(k int) Float { return x.Const(c[k]) }, true)
}

// piecewise evaluates the polynomial whose coefficients are rows[index], the constant first.
func piecewise(x Float, rows [][]float64, index Int, inPairs bool) Float {
	return horner(x, len(rows[0]), func(k int) Float { return Lookup(columnOf(rows, k), index) }, inPairs)
}

// horner evaluates the polynomial with the coefficients c(0) to c(terms-1). With inPairs, it takes the higher
// terms of a long one two at a time, as a polynomial in x². That halves the wait for the result, but needs more registers.
func horner(x Float, terms int, c func(k int) Float, inPairs bool) Float {
	const long = 7
	k := terms - 1
	top := c(k)
	for ; inPairs && terms >= long && k > 2; k -= 2 {
		top = FMA(top, Mul(x, x), FMA(c(k-1), x, c(k-2)))
	}
	for k--; k >= 0; k-- {
		top = FMA(top, x, c(k))
	}
	return top
}

func columnOf(rows [][]float64, k int) []float64 {
	column := make([]float64, len(rows))
	for j, row := range rows {
		column[j] = row[k]
	}
	return column
}
