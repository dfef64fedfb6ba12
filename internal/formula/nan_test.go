package formula

import (
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// realInstances returns those that can be an element-wise step of a formula.
func realInstances() (instances []*defs.Instance) {
	for _, f := range defs.All() {
		for _, in := range f.Instances() {
			if f.Reduction == nil && !f.Scans() && in.T.Parts() == 1 && f.Family != defs.InternalFamily {
				instances = append(instances, in)
			}
		}
	}
	return instances
}

// besideNaNs returns operands of which one is a NaN, and the others are anything that could matter beside it.
func besideNaNs(inputs []ir.Param) (cases [][]uint64) {
	for at, p := range inputs {
		if p.Elem.Kind() != ir.KindFloat {
			continue
		}
		for _, other := range []float64{0, ir.NegZero, 1, -1, 2, -3, 0.5, 1e-40, 1e30, ir.Inf, -ir.Inf, ir.NaN} {
			var operands []uint64
			for _, q := range inputs {
				if q.Elem.Kind() == ir.KindFloat {
					operands = append(operands, q.Elem.Format().Bits(other))
				} else {
					operands = append(operands, uint64(int64(min(max(other, -99), 99)))&allBits(q.Elem))
				}
			}
			operands[at] = p.Elem.Format().Bits(ir.NaN)
			if cases = append(cases, operands); len(inputs) == 1 {
				break
			}
		}
	}
	return cases
}

// The pass WithOpenNaNs relies on this, and on the next test.
func TestComplexFunctionsTreatAllNaNsAlike(t *testing.T) {
	values := []float64{ir.NaN, 0, ir.NegZero, 1, -3, 1e30, ir.Inf, -ir.Inf}
	for _, f := range defs.All() {
		for _, in := range f.Instances() {
			if in.T.Parts() != 2 || f.CarriesNaN || f.ReadsNaNSign {
				continue
			}
			w, parts := in.T.Format(), 2*len(in.Inputs())
			for index := range 1 << (3 * parts) {
				canonical, others := make([]uint64, parts), make([]uint64, parts)
				for i := range parts {
					v := values[index>>(3*i)%len(values)]
					if canonical[i], others[i] = w.Bits(v), w.Bits(v); v != v {
						others[i] = w.SignBit() | w.InfBits() | 5
					}
				}
				if slices.Equal(canonical, others) {
					continue
				}
				want, _ := in.Eval(canonical)
				if got, _ := in.Eval(others); !slices.Equal(got, want) {
					t.Errorf("%s(%x) = %x, but %x for the canonical NaN", in.Name, others, got, want)
					break
				}
			}
		}
	}
}

func TestFunctionsTreatAllNaNsAlike(t *testing.T) {
	for _, in := range realInstances() {
		for _, operands := range besideNaNs(in.Inputs()) {
			want, _ := in.Eval(operands)
			for i, p := range in.Inputs() {
				if f := p.Elem.Format(); p.Elem.Kind() == ir.KindFloat && operands[i] == f.Bits(ir.NaN) {
					operands[i] = f.SignBit() | f.InfBits() | 5
				}
			}
			got, _ := in.Eval(operands)
			isNaN := func(bits []uint64) bool { v := in.T.Format().Value(bits[0]); return v != v }
			if f := in.Function; !slices.Equal(got, want) && !f.ReadsNaNSign && !(f.CarriesNaN && isNaN(got) && isNaN(want)) {
				t.Errorf("%s(%x) = %x, but %x for the canonical NaN", in.Name, operands, got, want)
			}
		}
	}
}
