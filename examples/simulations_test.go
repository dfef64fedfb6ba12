package examples_test

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/examples"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/vecmath"
)

func TestNBody(t *testing.T) {
	r := seeded()
	for range 400 {
		n, length := r.IntN(12), pick(r, 1, 1.5e11, 3e38, 1e-30, magnitude(r, -30, 38))
		var at, a [3][]float32
		mass, softening := make([]float32, n), float32(pick(r, 0, 0.01)*length)
		for i := range at {
			at[i], a[i] = make([]float32, n), make([]float32, n)
		}
		for j := range n {
			mass[j] = float32(min(length*length*magnitude(r, -3, 3), 1e38))
			for i := range at {
				at[i][j] = float32(length * pick(r, 0, 2*r.Float64()-1, 2*r.Float64()-1))
			}
		}
		if n > 0 && r.IntN(10) == 0 {
			at[0][0] = float32(pick(r, nan, inf))
		}
		run(t, examples.NBody, expr.Slice("mass", mass), expr.Scalar("softening", softening),
			expr.Slice("x", at[0]), expr.Slice("y", at[1]), expr.Slice("z", at[2]), expr.Slice("sx", at[0]), expr.Slice("sy", at[1]), expr.Slice("sz", at[2]),
			expr.Slice("ax", a[0]), expr.Slice("ay", a[1]), expr.Slice("az", a[2]))

		for body := range n {
			var want, sizes [3]float64
			for source := range n {
				var d [3]float64
				square := float64(softening) * float64(softening)
				for i := range d {
					d[i] = float64(at[i][source]) - float64(at[i][body])
					square += d[i] * d[i]
				}
				for i := range d {
					term := over(float64(mass[source])*d[i], square*math.Sqrt(square))
					if square == inf {
						term = nan
					}
					want[i], sizes[i] = want[i]+term, sizes[i]+math.Abs(term)
				}
			}
			for i := range want {
				// Products of a subnormal mass have few digits.
				if lost := float64(n) * tiniest * max(1, 1e4/length/length); !near(a[i][body], want[i], 16*unit*sizes[i]+lost) {
					t.Fatalf("body %d of %v with the masses %v: axis %d has %v, want %v", body, at, mass, i, a[i][body], want[i])
				}
			}
		}
	}
}

func TestMandelbrot(t *testing.T) {
	const rows, columns, limit, left, top, step = 37, 50, 3000, -2.125, 1.125, 0.0625
	counts := func(left, top float64, limit int) []int32 {
		count := make([]int32, rows*columns)
		run(t, examples.Mandelbrot, expr.Slice("count", count), expr.RowLength(columns),
			expr.Scalar("left", left), expr.Scalar("top", top), expr.Scalar("step", step), expr.Scalar("limit", limit))
		return count
	}
	differ := 0
	for i, got := range counts(left, top, limit) {
		c := complex(left+step*float64(i%columns), top-step*float64(i/columns))
		var single, double int32
		for x, y := float32(real(c)), float32(imag(c)); single < limit && generic.Mul(x, x)+generic.Mul(y, y) <= 4; single++ {
			x, y = generic.Mul(x, x)-generic.Mul(y, y)+float32(real(c)), generic.FMA(2*x, y, float32(imag(c)))
		}
		for z := c; double < limit && cmplx.Abs(z) <= 2; double++ {
			z = z*z + c
		}
		if got != single {
			t.Fatalf("%v has the count %d, want %d", c, got, single)
		}
		if got != double {
			differ++
		}
	}
	// On the set's edge, the rounding decides.
	if differ > rows*columns/100 {
		t.Errorf("%d counts differ from those in float64", differ)
	}
	for _, count := range [][]int32{counts(nan, 0, limit), counts(0, -inf, limit), counts(3e38, 3e38, limit), counts(left, top, 0), counts(left, top, -1)} {
		if most := slices.Max(count); most != 0 {
			t.Errorf("a count is %d", most)
		}
	}
}

func monteCarlo(t *testing.T, seed uint64, paths int, S, K, T, r, σ float64) float64 {
	call := make([]float64, 1)
	run(t, examples.MonteCarlo, one("S", S), one("K", K), one("T", T), expr.Scalar("r", r), expr.Scalar("sigma", σ),
		expr.Scalar("seed", seed), expr.RowLength(paths), expr.Slice("call", call))
	return call[0]
}

func TestMonteCarloOnItsOwnPaths(t *testing.T) {
	r, z := seeded(), make([]float32, 100)
	either := func(usual float64) float64 { return pick(r, usual, usual, usual, 0, magnitude(r, -300, 300)) }
	for range 1000 {
		S, K, T, rate, σ, seed := either(100), either(50+100*r.Float64()), either(2), either(0.05)*pick(r, 1, -1), either(0.3), r.Uint64()
		vecmath.Normal(z, seed, 0)
		spread, strike := min(σ*math.Sqrt(T), 1e100), math.Exp(math.Log(K)-math.Log(S)-rate*T)
		if K == 0 {
			strike = 0
		}
		want := S * meanOf(z, func(z float64) float64 {
			return math.Exp(spread*(z-spread/2)) - min(strike, math.Exp(spread*(z-spread/2)))
		})
		if S == 0 {
			want = 0
		}
		if got := monteCarlo(t, seed, len(z), S, K, T, rate, σ); !(math.Abs(got-want) <= 2e-7*S+1e-6*want) {
			t.Fatalf("S = %v, K = %v, T = %v, r = %v and σ = %v give %v, want %v", S, K, T, rate, σ, got, want)
		}
	}
	for _, bad := range [][5]float64{{-1, 1, 1, 0, 1}, {1, inf, 1, 0, 1}, {1, 1, -1, 0, 1}, {1, 1, 1, nan, 1}, {1, 1, 1, 0, -1}} {
		if got := monteCarlo(t, 1, 10, bad[0], bad[1], bad[2], bad[3], bad[4]); !math.IsNaN(got) {
			t.Errorf("%v gives %v", bad, got)
		}
	}
}

// The price is that of Example_blackScholes.
func TestMonteCarloConverges(t *testing.T) {
	const paths, want = 1 << 20, 4.759422
	if got := monteCarlo(t, 1, paths, 42, 40, 0.5, 0.1, 0.2); math.Abs(got-want) > 4*42*math.Sqrt(math.Expm1(0.02)/paths) {
		t.Errorf("got %v, want %v", got, want)
	}
}
