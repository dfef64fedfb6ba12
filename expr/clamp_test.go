package expr_test

import (
	"math"
	"testing"

	"github.com/devmath-go/devmath/expr"
)

// Constant bounds take shortcuts in native code, each of which must keep the NaNs and order the zeros.
func TestClampIsGosMinOfMax(t *testing.T) {
	values := []float64{math.Inf(-1), -1, math.Copysign(0, -1), 0, 2, math.Inf(1), -math.NaN()}
	for _, lo := range values {
		args := []expr.Arg{expr.Slice("x", values), expr.Slice("bound", values)}
		constant, varying := make([][]float64, len(values)), make([]float64, len(values))
		p := expr.MustCompile(func(f *expr.Formula) {
			x, bound := expr.Input[float64](f, "x"), expr.Input[float64](f, "bound")
			for i, hi := range values {
				name := string(rune('a' + i))
				f.Output(name, expr.Clamp(x, lo, hi))
				constant[i] = make([]float64, len(values))
				args = append(args, expr.Slice(name, constant[i]))
			}
			f.Output("varying", expr.Clamp(1, lo, bound))
		})
		call, err := p.Bind(append(args, expr.Slice("varying", varying))...)
		if err == nil {
			err = call.Run(t.Context())
		}
		if err != nil {
			t.Fatal(err)
		}

		check := func(got, x, hi float64) {
			want := math.Float64bits(min(max(x, lo), hi))
			if math.IsNaN(x) || math.IsNaN(lo) || math.IsNaN(hi) {
				want = 0x7FF8 << 48
			}
			if math.Float64bits(got) != want {
				t.Errorf("Clamp(%v, %v, %v) has the bits %#x, want %#x", x, lo, hi, math.Float64bits(got), want)
			}
		}
		for i, hi := range values {
			check(varying[i], 1, hi)
			for j, x := range values {
				check(constant[i][j], x, hi)
			}
		}
	}
}
