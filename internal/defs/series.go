package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// A series is the start of a power series, to be summed to more than the precision of a float.
type series struct {
	coefficient string // of the power j, as a formula
	terms       int
	// wideTerms is how many of the first terms take two words. The others are so small that one is enough.
	wideTerms int
}

// sum evaluates the series by Horner's rule, at a normalized x. Each partial
// sum must be within a factor 2 of its first term, which makes the steps cheap.
func (s series) sum(x wide) wide {
	return s.sumBy(x, func(sum, c wide) wide {
		next := sum.mulAdd(x.hi, c)
		return wide{next.hi, FMA(sum.hi, x.lo, next.lo)}
	})
}

// sumSlowly is [series.sum] for terms that fall too slowly for that.
func (s series) sumSlowly(x wide) wide {
	return s.sumBy(x, func(sum, c wide) wide { return sum.mul(x).add(c) })
}

// sumBy takes the step of Horner's rule, which returns sum·x + c.
func (s series) sumBy(x wide, step func(sum, c wide) wide) wide {
	hi, lo := fit.TableParts(x.hi.Width, s.coefficient, s.terms)
	sum := exactly(evaluate(x.hi, hi[s.wideTerms:]))
	for j := s.wideTerms - 1; j >= 0; j-- {
		sum = step(sum, wide{x.hi.Const(hi[j]), x.hi.Const(lo[j])})
	}
	return sum
}
