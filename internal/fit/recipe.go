// Package fit supplies the constants, tables and polynomials of the definitions.
//
// A definition states each as a recipe, in the formulas of package mpfr, where stored(x) also
// rounds x to the recipe's format. The results are kept in results.txt, so only a new
// recipe needs MPFR; go generate then has internal/check/solve add it. Programs link results.bin,
// which holds the same numbers in a fifth of the space.
package fit

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/devmath-go/devmath/internal/ir"
)

// A Recipe says how to compute some numbers. It is a [Constants], a [Minimax] or an [Anchor].
type Recipe interface {
	// String returns all that the numbers depend on, but for the format.
	fmt.Stringer
}

// Value returns a formula without variables, rounded to format w.
func Value(w ir.Width, formula string) float64 { return Parts(w, formula, 1)[0] }

// Parts returns n values of format w that add up to the formula, each the nearest to what is left.
func Parts(w ir.Width, formula string, n int) []float64 {
	return numbers(w, Constants{formula, 1, n})
}

// Table returns a formula of j, for j from 0 to n-1.
func Table(w ir.Width, formula string, n int) []float64 { return numbers(w, Constants{formula, n, 1}) }

// TableParts returns a [Table] and the table of its rounding errors.
func TableParts(w ir.Width, formula string, n int) (hi, lo []float64) {
	both := numbers(w, Constants{formula, n, 2})
	return both[:n], both[n:]
}

// Constants are the values of a formula of j, for j from 0 to Entries-1, each as a sum of so many Parts.
type Constants struct {
	Formula        string
	Entries, Parts int
}

func (c Constants) String() string {
	return fmt.Sprintf("%s in %d parts for j < %d", c.Formula, c.Parts, c.Entries)
}

// A Minimax is the polynomial p that minimizes the largest |Weight·(p - Of)| for x in [Lo, Hi].
// Neither formula is evaluated at 0.
//
// The file results.txt gives that largest error, for the rounded coefficients, in units of 2**-24
// (float64: 2**-53). With a weight that makes it the relative error of the function's result,
// that figure is the most that the fit can cost in ULP.
type Minimax struct {
	Of, Weight string
	Lo, Hi     float64
	Terms      int
}

// Coefficients returns those of the polynomial in format w, the constant first.
func (m Minimax) Coefficients(w ir.Width) []float64 { return numbers(w, m) }

// String gives the interval to six digits, so that it may be computed with any machine's rounding.
func (m Minimax) String() string {
	return fmt.Sprintf("%d terms for %s, weight %s, on [%.6g, %.6g]", m.Terms, m.Of, m.Weight, m.Lo, m.Hi)
}

// An Anchor is a point of [Lo, Hi] at which the formula Of lies so near a float that a table needs
// no low word for its value: the "accurate table" of Gal. Among such points it prefers one whose value
// is close to those at both ends. If Grid is not zero, the point is a multiple of it.
type Anchor struct {
	Of           string
	Lo, Hi, Grid float64
}

// Point returns the anchor and the value there.
func (a Anchor) Point(w ir.Width) (x, y float64) {
	point := numbers(w, a)
	return point[0], point[1]
}

func (a Anchor) String() string {
	return fmt.Sprintf("anchor of %s in [%.6g, %.6g], grid %x", a.Of, a.Lo, a.Hi, a.Grid)
}

// At returns a formula of x with another formula in the place of x.
// It does without package regexp, which would add 300 kB to every program that runs a formula.
func At(formula, argument string) string {
	inWord := func(i int) bool {
		return 0 <= i && i < len(formula) && (unicode.IsLetter(rune(formula[i])) || unicode.IsDigit(rune(formula[i])))
	}
	var text strings.Builder
	for i, c := range formula {
		if c == 'x' && !inWord(i-1) && !inWord(i+1) {
			text.WriteString("(" + argument + ")")
		} else {
			text.WriteRune(c)
		}
	}
	return text.String()
}
