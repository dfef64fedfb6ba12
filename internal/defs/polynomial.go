package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// polynomial evaluates a fit at x. It takes the higher terms of
// a long one in pairs, which halves the wait for the result.
func polynomial(x Float, m fit.Minimax) Float {
	const long = 7
	c := m.Coefficients(x.Width)
	k := len(c) - 1
	top := x.Const(c[k])
	for ; len(c) >= long && k > 2; k -= 2 {
		top = FMA(top, Mul(x, x), FMA(c[k-1], x, c[k-2]))
	}
	for k--; k >= 0; k-- {
		top = FMA(top, x, c[k])
	}
	return top
}

// piecewise evaluates the polynomial whose coefficients are rows[index], the constant first.
func piecewise(x Float, rows [][]float64, index Int) Float {
	k := len(rows[0]) - 1
	sum := Lookup(columnOf(rows, k), index)
	for k--; k >= 0; k-- {
		sum = FMA(sum, x, Lookup(columnOf(rows, k), index))
	}
	return sum
}

func columnOf(rows [][]float64, k int) []float64 {
	column := make([]float64, len(rows))
	for j, row := range rows {
		column[j] = row[k]
	}
	return column
}
