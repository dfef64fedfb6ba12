package defs

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// A zero is a formula for a point z where a function vanishes. Any sum of larger terms loses its relative
// accuracy there. The product (x - z)·c(x) keeps it, given z in several words and a fit of the cofactor c.
type zero string

// words returns three floats that add up to z. The first is the nearest.
func (z zero) words(w Width) []float64 { return fit.Parts(w, string(z), 3) }

// dividedOut returns the formula of the cofactor, f(x)/(x - z).
func (z zero) dividedOut(f string) string {
	words := z.words(W64)
	return fmt.Sprintf("(%s)/(x-(%x)-(%x)-(%x))", f, words[0], words[1], words[2])
}

// distanceFromZero returns x - z, given the exact difference of x and the first word of z, and the second word.
// That difference is nothing or at least twice the second word, so they cannot cancel.
func distanceFromZero(difference, second Float) wide { return fastTwoSum(difference, Neg(second)) }
