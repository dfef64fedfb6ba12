// Package fit supplies the constants, tables and polynomials of the definitions.
//
// A definition states each as a recipe, in the formulas of package mpfr, where stored(x) also
// rounds x to the recipe's format. The results are kept in results.txt, so only a new
// recipe needs MPFR; go generate then adds it.
package fit

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/ir"
)

// A Recipe says how to compute some numbers.
type Recipe interface {
	// String returns all that the numbers depend on, but for the format.
	fmt.Stringer
}

// Value returns a formula without variables, rounded to format w.
func Value(w ir.Width, formula string) float64 { return Parts(w, formula, 1)[0] }

// Parts returns n values of format w that add up to the formula, each the nearest to what is left.
func Parts(w ir.Width, formula string, n int) []float64 {
	return result(w, table{formula, 1, n})
}

// Table returns a formula of j, for j from 0 to n-1.
func Table(w ir.Width, formula string, n int) []float64 { return result(w, table{formula, n, 1}) }

// TableParts returns a [Table] and the table of its rounding errors.
func TableParts(w ir.Width, formula string, n int) (hi, lo []float64) {
	both := result(w, table{formula, n, 2})
	return both[:n], both[n:]
}

type table struct {
	formula        string
	entries, parts int
}

func (t table) String() string {
	return fmt.Sprintf("%s in %d parts for j < %d", t.formula, t.parts, t.entries)
}

// A Minimax is the polynomial p that minimizes the largest |Weight·(p - Of)| for x in [Lo, Hi].
// Choose the weight that makes this the relative error of the final result: results.txt
// then gives its share of the error in ULP, at worst. Neither formula is evaluated at 0.
type Minimax struct {
	Of, Weight string
	Lo, Hi     float64
	Terms      int
}

// Coefficients returns those of the polynomial in format w, the constant first.
func (m Minimax) Coefficients(w ir.Width) []float64 { return result(w, m) }

// String gives the interval to six digits, so that it may be computed with any machine's rounding.
func (m Minimax) String() string {
	return fmt.Sprintf("%d terms for %s, weight %s, on [%.6g, %.6g]", m.Terms, m.Of, m.Weight, m.Lo, m.Hi)
}

// An Anchor is a point of [Lo, Hi] where the formula Of is all but exact in the format, so that a
// table needs no low part for it, and where its value is close to those at both ends.
// If Grid is not zero, the point is a multiple of it.
type Anchor struct {
	Of           string
	Lo, Hi, Grid float64
}

// Point returns the anchor and the value there.
func (a Anchor) Point(w ir.Width) (x, y float64) {
	point := result(w, a)
	return point[0], point[1]
}

func (a Anchor) String() string {
	return fmt.Sprintf("anchor of %s in [%.6g, %.6g], grid %x", a.Of, a.Lo, a.Hi, a.Grid)
}

// At returns a formula of x with another formula in the place of x.
func At(formula, argument string) string {
	return variableX.ReplaceAllLiteralString(formula, "("+argument+")")
}
