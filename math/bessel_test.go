package math_test

import (
	"iter"
	"testing"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/math"
)

// besselInputs yields orders with arguments that are tiny, huge, moderate, or near the turning point x = n.
func besselInputs(count int) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		r := suite.Seeded(1)
		for i := range count {
			n := 2 + r.IntN(4<<r.IntN(9))
			fraction := math.Float64frombits(math.Float64bits(1) | r.Uint64()>>12)
			x := [...]float64{
				math.Ldexp(fraction, -r.IntN(1100/n+2)),
				math.Ldexp(fraction, r.IntN(100)),
				math.Ldexp(fraction, r.IntN(11)),
				math.FMA(fraction-1.5, float64(n/2), float64(n)),
			}[i%4]
			if !yield(n, x) {
				return
			}
		}
	}
}

func TestBesselDigests(t *testing.T) {
	const count = 4000
	for want, f := range map[string]func(int, float64) float64{"1c90ac6cdfef": math.Jn, "1ea31ab7110c": math.Yn} {
		results := suite.NewSlice(ir.Float64, count)
		values := suite.View[float64](results)[:0]
		for n, x := range besselInputs(count) {
			values = append(values, f(n, x))
		}
		if got := suite.Digest([]suite.Slice{results}); got != want {
			t.Errorf("digest %s, want %s", got, want)
		}
	}
}

func TestBesselSymmetry(t *testing.T) {
	for n, x := range besselInputs(200) {
		sign := float64(1 - n%2*2)
		j, y := math.Jn(n, x), math.Yn(n, x)
		if math.Jn(-n, x) != sign*j || math.Jn(n, -x) != sign*j || math.Jn(-n, -x) != j || math.Yn(-n, x) != sign*y {
			t.Errorf("order %d at %v", n, x)
		}
	}
}

// None of these may take a step for each order.
func TestBesselOfHugeOrder(t *testing.T) {
	for _, c := range []struct {
		name      string
		got, want float64
	}{
		{"Jn(MaxInt, 10)", math.Jn(math.MaxInt, 10), 0},
		{"Jn(MinInt, 10)", math.Jn(math.MinInt, 10), 0},
		{"Yn(MaxInt, 10)", math.Yn(math.MaxInt, 10), math.Inf(-1)},
		{"Jn(MinInt, 1e300)", math.Jn(math.MinInt, 1e300), math.J0(1e300)},
		{"Jn(MaxInt, 1e300)", math.Jn(math.MaxInt, 1e300), -math.J1(1e300)},
		{"Yn(MaxInt, 1e300)", math.Yn(math.MaxInt, 1e300), -math.Y1(1e300)},
	} {
		if !same(c.got, c.want) {
			t.Errorf("%s = %v, want %v", c.name, c.got, c.want)
		}
	}
}
