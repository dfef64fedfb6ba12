//go:build mpfr

package main

import (
	"math"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
)

// The judge must see one result that is off by a last place, in each of its ways of judging and in each mode.
func TestJudgeSeesOneWrongResult(t *testing.T) {
	for name, c := range map[string]struct {
		function string
		x        float32
	}{
		"by the reference":      {"SinRounded", 1.2345},
		"by MPFR":               {"LogRounded", 0x1.b121a6p+76},
		"subnormal":             {"ExpRounded", -90.5},
		"a plateau":             {"ExpRounded", 1.2345e-20},
		"a plateau that is x":   {"SinRounded", -1.2345e-20},
		"the start of its run":  {"CosRounded", 0},
		"the end of a batch":    {"CosRounded", 0x1.0007fep-40},
		"the start of a batch":  {"SinRounded", 0x1.0008p-40},
		"outside of the domain": {"AsinRounded", 1.2345},
	} {
		f, input := defs.Named(c.function), math.Float32bits(c.x)
		for _, mode := range allModes {
			j := newJudge(f)
			right := j.kernels[mode].Repeat
			j.kernels[mode].Repeat = func(args []suite.Slice, times int) {
				right(args, times)
				if i := slices.Index(suite.View[uint32](args[1]), input); i >= 0 {
					suite.View[uint32](args[0])[i]++
				}
			}
			if v := j.run(int(input / perRun)); v.wrong != 1 {
				t.Errorf("%s, %v: %d wrong results are found, not 1", name, mode, v.wrong)
			}
		}
	}
}
