package vecmath_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// spread returns seeded numbers of every size that T has, most of them moderate.
func spread[T num.Real](seed uint64) []T {
	r := rand.New(rand.NewPCG(seed, 3))
	var values []float64
	for range 1000 {
		values = append(values, r.Float64(), 60*r.Float64(), math.Exp2(300*r.Float64()-150), math.Exp2(2098*r.Float64()-1074))
	}
	return converted[T](values...)
}

func applied[T num.Real](f func(dst, x []T), x []T) []T {
	y := make([]T, len(x))
	f(y, x)
	return y
}

func checkSame[T num.Real](t *testing.T, property string, x, got, want []T) {
	t.Helper()
	wantBits := asBits(want)
	for i, bits := range asBits(got) {
		if bits != wantBits[i] {
			t.Errorf("%s fails at %T(%v): %v, want %v", property, x[i], x[i], got[i], want[i])
			return
		}
	}
}

func testSymmetry[T num.Real](t *testing.T) {
	x, other := spread[T](1), spread[T](2)
	negated := applied(vecmath.Neg, x)
	power := func(n int32) func(dst, x []T) {
		return func(dst, x []T) { vecmath.Pown(dst, x, slices.Repeat([]int32{n}, len(x))) }
	}
	realPower := func(y float64) func(dst, x []T) {
		return func(dst, x []T) { vecmath.Pow(dst, x, slices.Repeat(converted[T](y), len(x))) }
	}
	for name, f := range map[string]func(dst, x []T){
		"Sin": vecmath.Sin[T], "Tan": vecmath.Tan[T], "SinPi": vecmath.SinPi[T], "TanPi": vecmath.TanPi[T],
		"Asin": vecmath.Asin[T], "Atan": vecmath.Atan[T], "AsinPi": vecmath.AsinPi[T], "AtanPi": vecmath.AtanPi[T],
		"Sinh": vecmath.Sinh[T], "Tanh": vecmath.Tanh[T], "Asinh": vecmath.Asinh[T], "Atanh": vecmath.Atanh[T],
		"Cbrt": vecmath.Cbrt[T], "Rcbrt": vecmath.Rcbrt[T], "Erf": vecmath.Erf[T], "Erfinv": vecmath.Erfinv[T],
		"J1": vecmath.J1[T], "I1": vecmath.I1[T], "Pown(x, -1)": power(-1), "Pown(x, 3)": power(3),
		"Pow(x, -1)": realPower(-1), "Pow(x, 3)": realPower(3), "Atan2(x, y)": func(dst, x []T) { vecmath.Atan2(dst, x, other) },
	} {
		checkSame(t, name+" is odd", x, applied(f, negated), applied(vecmath.Neg, applied(f, x)))
	}
	for name, f := range map[string]func(dst, x []T){
		"Cos": vecmath.Cos[T], "CosPi": vecmath.CosPi[T], "Cosh": vecmath.Cosh[T], "J0": vecmath.J0[T], "I0": vecmath.I0[T],
		"Pown(x, 2)": power(2), "Pown(x, -4)": power(-4), "Pow(x, 2)": realPower(2), "Pow(x, -4)": realPower(-4),
		"Hypot(x, y)": func(dst, x []T) { vecmath.Hypot(dst, x, other) },
	} {
		checkSame(t, name+" is even", x, applied(f, negated), applied(f, x))
	}

	hypot := func(x, y []T) []T { return applied(func(dst, x []T) { vecmath.Hypot(dst, x, y) }, x) }
	checkSame(t, "Hypot commutes", x, hypot(x, other), hypot(other, x))
	checkSame(t, "Hypot(x, 0) = |x|", x, hypot(negated, make([]T, len(x))), x)
}

func TestSymmetry(t *testing.T) {
	testSymmetry[float32](t)
	testSymmetry[float64](t)
	testSymmetry[num.Float16](t)
	testSymmetry[num.BFloat16](t)
}

// wholeNumbers returns lo to hi.
func wholeNumbers[T num.Real](lo, hi int) []T {
	var values []float64
	for n := lo; n <= hi; n++ {
		values = append(values, float64(n))
	}
	return converted[T](values...)
}

func testRoundTrips[T num.Real](t *testing.T, leastOfTwo, mostOfTwo, mostOfTen, largestCubeRoot int) {
	n := wholeNumbers[T](leastOfTwo, mostOfTwo)
	checkSame(t, "Log2(Exp2(n)) = n", n, applied(vecmath.Log2, applied(vecmath.Exp2, n)), n)
	n = wholeNumbers[T](-mostOfTen, mostOfTen)
	checkSame(t, "Log10(Exp10(n)) = n", n, applied(vecmath.Log10, applied(vecmath.Exp10, n)), n)
	n = wholeNumbers[T](-largestCubeRoot, largestCubeRoot)
	cubes := make([]T, len(n))
	vecmath.Pown(cubes, n, slices.Repeat([]int32{3}, len(n)))
	checkSame(t, "Cbrt(Pown(n, 3)) = n", n, applied(vecmath.Cbrt, cubes), n)
}

func TestRoundTrips(t *testing.T) {
	testRoundTrips[float32](t, -149, 127, 37, 256)
	testRoundTrips[float64](t, -1074, 1023, 307, 20000)
	testRoundTrips[num.Float16](t, -24, 15, 4, 12)
	testRoundTrips[num.BFloat16](t, -133, 127, 3, 6)
}
