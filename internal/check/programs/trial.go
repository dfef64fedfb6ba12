package programs

import (
	"fmt"
	"slices"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
)

// A Trial is the arguments of one call of a kernel, with the results that the interpreter gives.
type Trial struct {
	Kernel *ir.Kernel
	// Args has a slice for each parameter. That of a scalar holds its value for every element.
	Args  []suite.Slice
	cases []suite.Case
}

// NewTrial draws n elements. The first half are moderate numbers, which take few rare paths, and the rest are anything.
func NewTrial(k *ir.Kernel, n int) *Trial {
	r, t := suite.Seeded(uint64(n)), &Trial{Kernel: k, cases: make([]suite.Case, n)}
	for i := range t.cases {
		for _, p := range k.Inputs() {
			for range p.Elem.Parts() {
				bits := suite.Encode(p.Elem, float64(8*r.Float64()))
				if p.Scalar && i > 0 {
					bits = t.cases[0][len(t.cases[i])]
				} else if 2*i >= n || p.Scalar {
					bits = suite.Varied(r, p.Elem)
				}
				t.cases[i] = append(t.cases[i], bits)
			}
		}
	}
	t.Args = suite.Arguments(k.Params, t.cases)
	return t
}

// Check compares the outputs with the interpreter's, and returns the first difference.
func (t *Trial) Check() error {
	k := t.Kernel
	for i, c := range t.cases {
		want, defined := k.Eval(c)
		if !defined {
			return fmt.Errorf("%s(%s) is undefined, so it tests nothing", k.Name, suite.Describe(k.Inputs(), c))
		}
		if got := suite.Row(t.Args[:len(k.Outputs())], i); !slices.Equal(got, want) {
			return fmt.Errorf("element %d of %d: %s(%s) = %x, want %x", i, len(t.cases), k.Name, suite.Describe(k.Inputs(), c), got, want)
		}
	}
	return nil
}
