//go:build mpfr

package main

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/devmath-go/devmath/internal/check/suite"
)

// A finding is an input and its error.
type finding struct {
	input suite.Case
	ulp   float64
}

// worstFirst keeps the largest errors.
func worstFirst(findings []finding) []finding {
	const kept = 64
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Compare(b.ulp, a.ulp) })
	findings = slices.CompactFunc(findings, func(a, b finding) bool { return slices.Equal(a.input, b.input) })
	return findings[:min(kept, len(findings))]
}

// check runs the kernel on the cases and measures each against MPFR.
func (o oracle) check(cases []suite.Case) (findings []finding) {
	outputs := o.Run(o.Vector, cases)
	for i, c := range cases {
		if o.covers(c) {
			findings = append(findings, finding{c, o.Error(suite.Row(outputs, i), o.want(c))})
		}
	}
	return findings
}

// search checks about n cases: three in four fresh, and the others near the worst so far.
func (o oracle) search(r *rand.Rand, n int) (worst []finding) {
	const batch = 1000
	elems := suite.Parts(o.Inputs())
	worst = worstFirst(o.check(o.Grid(6000)))
	for checked := 0; checked < n; {
		cases := o.Hard(r, batch*3/4)
		for len(cases) < batch {
			c := slices.Clone(worst[r.IntN(len(worst))].input)
			i := r.IntN(len(c))
			c[i] = suite.Nudge(r, elems[i], c[i])
			cases = append(cases, c)
		}
		findings := o.check(cases)
		worst, checked = worstFirst(append(worst, findings...)), checked+len(findings)
	}
	return worst
}
