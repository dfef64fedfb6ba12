//go:build mpfr

package math_test

import (
	"testing"

	"github.com/devmath-go/devmath/internal/check/mpfr"
	"github.com/devmath-go/devmath/math"
)

// climb goes up from orders 0 and 1 of the kind "j" or "y". For "j" that needs x > n.
func climb(kind string, n int, argument float64) mpfr.Real {
	x := mpfr.New(argument, 128)
	previous, current := x.Apply(kind+"0"), x.Apply(kind+"1")
	for k := 1; k < n; k++ {
		previous, current = current, x.Const(float64(2*k)).Div(x).Mul(current).Sub(previous)
	}
	return current
}

// seriesOfJ sums the power series, which for x ≤ n cancels by fewer than x bits.
func seriesOfJ(n int, x float64) mpfr.Real {
	half := mpfr.New(x, 128+int(x)).Scale(-1)
	term := half.Apply("pow", half.Const(float64(n))).Div(half.Const(float64(n + 1)).Apply("gamma"))
	sum := term
	for k := 1; term.Exponent() > sum.Exponent()-128; k++ {
		term = term.Mul(half).Mul(half).Div(half.Const(float64(-k * (n + k))))
		sum = sum.Add(term)
	}
	return sum
}

// ulps returns the error of got, in units in the last place of the exact value, or of scale if that is larger.
func ulps(got float64, exact mpfr.Real, scale float64) float64 {
	nearest := exact.Float64()
	if math.IsInf(nearest, 0) && got == nearest {
		return 0
	}
	lastPlace := max(math.Ilogb(max(math.Abs(nearest), scale)), -1022) - 52
	return math.Abs(exact.Sub(exact.Const(got)).Scale(-lastPlace).Float64())
}

func TestBesselError(t *testing.T) {
	const bound = 4
	worst := map[string]float64{}
	for n, x := range besselInputs(6000) {
		j, y, amplitude := climb("j", n, x), climb("y", n, x), 0.0
		if x > float64(n) {
			amplitude = j.Apply("hypot", y).Float64()
		} else {
			j = seriesOfJ(n, x)
		}
		for name, err := range map[string]float64{
			"Jn": ulps(math.Jn(n, x), j, amplitude),
			"Yn": ulps(math.Yn(n, x), y, amplitude),
		} {
			if worst[name] = max(worst[name], err); !(err <= bound) {
				t.Errorf("%s(%d, %v) is off by %.2f ULP", name, n, x, err)
			}
		}
	}
	t.Log("the largest errors:", worst)
}
