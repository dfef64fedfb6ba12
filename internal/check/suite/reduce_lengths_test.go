package suite

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// A reduction changes its method with the length of its input. Here each is
// held to its steps in plain Go, with inputs that touch unreadable memory.
func TestReductionsAtEveryLength(t *testing.T) {
	t.Run("float32", func(t *testing.T) { checkEveryLength[float32](t, ir.W32) })
	t.Run("float64", func(t *testing.T) { checkEveryLength[float64](t, ir.W64) })
}

func checkEveryLength[T num.Float](t *testing.T, w ir.Width) {
	const room = 1 << 17
	arena := func() []T { return BetweenGuards[T](t, room/w.Bytes()) }
	xs, ys, r := arena(), arena(), Seeded(12)
	lengths := []int{511, 512, 513, 1023, 1025, 8191, 8192, 8193, 16001}
	for n := range 270 {
		lengths = append(lengths, n)
	}
	for _, n := range lengths {
		for trial := range 4 + 200/(n+4) {
			x, y := xs[:n], ys[len(ys)-n:]
			if trial%2 == 1 {
				x, y = y, x
			}
			drawVector(r, w, x)
			drawVector(r, w, y)
			want := plainReductions(x, y)
			for _, level := range isa.Available() {
				On(level, func() {
					for i, got := range []T{vecmath.Sum(x), vecmath.Dot(x, y), vecmath.MaxOf(x), vecmath.MinOf(x), vecmath.Norm(x), vecmath.Rnorm(x)} {
						if math.Float64bits(float64(got)) != ir.W64.Bits(float64(want[i])) {
							name := []string{"Sum", "Dot", "MaxOf", "MinOf", "Norm", "Rnorm"}[i]
							t.Fatalf("%v: %s of %d elements is %x, want %x", level, name, n, got, want[i])
						}
					}
				})
			}
		}
	}
}

// drawVector fills x with numbers of any one scale, of which none, a few or all may be special.
func drawVector[T num.Float](r *rand.Rand, w ir.Width, x []T) {
	special := []float64{0, ir.NegZero, ir.Inf, -ir.Inf, ir.NaN, math.Copysign(ir.NaN, -1), -1}
	r.Shuffle(len(special), func(i, j int) { special[i], special[j] = special[j], special[i] })
	bottom := w.MinExp() - w.FractionBits()
	exponent := []int{0, 0, bottom + r.IntN(80), w.MaxExp() - r.IntN(4), bottom + r.IntN(w.MaxExp()-bottom)}[r.IntN(5)]
	spread, specials := 1+r.IntN(40), []int{0, 0, 0, 2, len(x)}[r.IntN(5)]
	for i := range x {
		x[i] = T(math.Ldexp(r.Float64()*2-1, exponent+1-r.IntN(spread)))
		if r.IntN(len(x)) < specials {
			x[i] = T(special[r.IntN(2)])
		}
	}
}

// plainReductions returns Sum, Dot, MaxOf, MinOf, Norm and Rnorm.
func plainReductions[T num.Float](x, y []T) []T {
	largest, smallest, peak := T(ir.NaN), T(ir.NaN), T(0)
	for _, v := range x {
		largest, smallest, peak = generic.Fmax(largest, v), generic.Fmin(smallest, v), generic.Fmax(peak, generic.Abs(v))
	}
	root, exponent := plainRoot(x, float64(peak))
	norm, reciprocal := T(math.Ldexp(root, exponent)), T(math.Ldexp(1/root, -exponent))
	if generic.IsInf(peak) {
		norm, reciprocal = peak, 0
	}
	sum := plainSum(len(x), func(i int) T { return x[i] })
	dot := plainSum(len(x), func(i int) T { return T(x[i] * y[i]) })
	return []T{sum, dot, largest, smallest, norm, reciprocal}
}

// plainRoot returns the length of x as root·2**exponent.
func plainRoot[T num.Float](x []T, peak float64) (root float64, exponent int) {
	if unsafe.Sizeof(x[0]) == 4 {
		return math.Sqrt(plainSum(len(x), func(i int) float64 { return float64(x[i]) * float64(x[i]) })), 0
	}
	_, exponent = math.Frexp(peak)
	exponent--
	nearest := func(v float64, place int) float64 { return math.Ldexp(math.RoundToEven(math.Ldexp(v, place)), -place) }
	part := func(which int) float64 {
		return plainSum(len(x), func(i int) float64 {
			scaled := math.Ldexp(float64(x[i]), -exponent)
			square := float64(scaled * scaled)
			coarse := nearest(square, 17)
			fine := nearest(square-coarse, 37)
			return [...]float64{coarse, fine, square - coarse - fine}[which]
		})
	}
	return math.Sqrt(part(0) + (part(1) + part(2))), exponent
}

// plainSum adds n terms in the documented order.
func plainSum[T num.Float](n int, term func(i int) T) T {
	if n == 0 {
		return 0
	}
	columns := make([][]T, min(n, ir.FoldColumns))
	for i := range n {
		columns[i%ir.FoldColumns] = append(columns[i%ir.FoldColumns], term(i))
	}
	add := func(a, b T) T { return a + b }
	var row []T
	for _, column := range columns {
		row = append(row, inPairs(column, add))
	}
	return inPairs(row, add)
}
