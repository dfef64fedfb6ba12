//go:build mpfr

package main

import (
	"fmt"
	"slices"

	"github.com/devmath-go/devmath/internal/check/suite"
)

// shareSamples is enough for a share that is right to about one percentage point.
const shareSamples = 20_000

// roundedShare returns the percentage, rounded down, of typical inputs for which every part of the
// results is correctly rounded. It is empty where the bound says so of all inputs, for 16-bit types,
// and in a quick measurement, which may take only fewer samples.
func (o oracle) roundedShare(samples int) string {
	if o.MaxULP <= 0.5 || o.T.Half() || samples < shareSamples {
		return ""
	}
	cases := slices.DeleteFunc(o.Cases(suite.Typical, suite.Seeded(11), shareSamples), func(c suite.Case) bool { return !o.covers(c) })
	outputs, rounded := o.Run(o.Vector, cases), 0
	for i, c := range cases {
		if slices.EqualFunc(suite.Row(outputs, i), o.want(c), func(got uint64, want suite.Want) bool { return got == want.Bits }) {
			rounded++
		}
	}
	return fmt.Sprintf("%d%%", 100*rounded/len(cases))
}
