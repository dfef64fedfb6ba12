package suite

import (
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// withCommonValues returns typical cases, in which any part may be one of the values that tolerant forms treat apart.
func withCommonValues(k Kernel, n int) []Case {
	values := []float64{ir.NaN, ir.NaN, 0, 0, ir.NegZero, 1, -1, 2, -3, 0.5, -0.75, ir.Inf, -ir.Inf, 1e4, -1e4}
	r, elems := Seeded(5), Parts(k.Inputs())
	cases := k.Cases(Typical, r, n)
	for _, c := range cases {
		for i, e := range elems {
			switch v := values[r.IntN(len(values))]; {
			case r.IntN(3) == 0:
			case e.Kind() != ir.KindFloat:
				c[i] = Encode(e, v)
			case v != v && r.IntN(2) == 0:
				c[i] = e.Format().Bits(v) | e.Format().SignBit() | 1
			default:
				c[i] = e.Format().Bits(v)
			}
		}
	}
	return cases
}

// nearConstants returns cases on both sides of each constant of a form, such as the end of a tail.
func nearConstants(k Kernel, form *ir.Kernel) (cases []Case) {
	for _, n := range form.Live() {
		if len(Parts(k.Inputs())) == 1 && n.Op == ir.OpLess {
			for _, a := range n.Args {
				if a.Op == ir.OpConst && a.Type == k.Inputs()[0].Elem.Lane() {
					cases = append(cases, Case{a.Bits}, Case{a.Bits + 1}, Case{max(a.Bits, 1) - 1})
				}
			}
		}
	}
	return cases
}

// A form's loop runs only on blocks that are all ordinary for it, which other tests seldom have.
func TestTolerantForms(t *testing.T) {
	kernels := slices.DeleteFunc(Elementwise(), func(k Kernel) bool { return k.Widening != nil })
	eachKernel(t, kernels, func(t *testing.T, k Kernel) {
		for i, form := range formula.TolerantForms(k.Instance) {
			var tolerated []Case
			for _, c := range slices.Concat(withCommonValues(k, 200*len(Parts(k.Inputs()))), k.Hard(Seeded(6), 100), nearConstants(k, form)) {
				want, _ := k.Eval(c)
				if got, _ := form.Eval(c); !slices.Equal(got, want) {
					t.Fatalf("form %d: f(%s) = %s, want %s", i+1, Describe(k.Inputs(), c), Describe(k.Outputs(), got), Describe(k.Outputs(), want))
				}
				if form.RarePathsOf(c) == nil {
					tolerated = append(tolerated, c)
				}
			}
			if !slices.ContainsFunc(tolerated, func(c Case) bool { return k.RarePathsOf(c) != nil }) {
				t.Errorf("form %d tolerates nothing", i+1)
			}
			// The loops are entered with blocks under way, and left so for the general loop.
			if !k.Function.TakesScalars() {
				agreeWithInterpreter(t, k, slices.Concat(k.Cases(Typical, Seeded(7), 200), tolerated, k.Cases(Wide, Seeded(8), 9), tolerated[:len(tolerated)/2]))
			}
		}
	})
}

func TestCommonValuesAreTolerated(t *testing.T) {
	for name, cases := range map[string][][]float64{
		"Exp":     {{ir.NaN}, {-ir.Inf}, {-800}, {-95}, {-720}},
		"Log":     {{ir.NaN}, {0}, {-3}},
		"Log1p":   {{ir.NaN}, {-1.001}},
		"Rsqrt":   {{ir.NaN}, {0}},
		"Sigmoid": {{ir.NaN}, {-ir.Inf}, {-800}},
		"Erfc":    {{ir.NaN}, {40}},
		"Atan2":   {{ir.NaN, 3}, {0, 0}},
		"Hypot":   {{ir.NaN, 3}, {0, 0}},
		"Xlogy":   {{ir.NaN, 3}, {0, 0}, {1, 1}},
		"Pow":     {{ir.NaN, 3}, {0, 2.5}, {-3, 2}, {3, 0.5}},
	} {
		kernels, _ := Matching(name)
		for _, k := range OfTypes(kernels, "float32,float64") {
			forms := formula.TolerantForms(k.Instance)
			for _, values := range cases {
				var c Case
				for _, v := range values {
					c = append(c, k.T.Format().Bits(v))
				}
				if len(forms) == 0 || forms[len(forms)-1].RarePathsOf(c) != nil {
					t.Errorf("%s%v takes a rare path", k.Name, values)
				}
			}
		}
	}
}
