package vecmath_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

func converted[T num.Real](values ...float64) []T {
	result := make([]T, len(values))
	vecmath.Convert(result, values, num.ToNearestEven)
	return result
}

// asBits returns the values as encodings of float64, which tell the zeros apart and make all NaNs equal.
func asBits[T num.Real](values []T) (bits []uint64) {
	wide := make([]float64, len(values))
	vecmath.Convert(wide, values, num.ToNearestEven)
	for _, v := range wide {
		bits = append(bits, math.Float64bits(v))
	}
	return bits
}

// checkPowers compares each function of the family with want, for positive bases and one exponent.
func checkPowers[T num.Real](t *testing.T, x []T, exponent float64, want []T) {
	t.Helper()
	y, got := slices.Repeat(converted[T](exponent), len(x)), make([]T, len(x))
	check := func(name string) {
		t.Helper()
		checkSame(t, fmt.Sprintf("%s(x, %v)", name, exponent), x, got, want)
		clear(got)
	}
	vecmath.Pow(got, x, y)
	check("Pow")
	vecmath.Powr(got, x, y)
	check("Powr")
	if exponent == math.Trunc(exponent) {
		vecmath.Pown(got, x, slices.Repeat([]int32{int32(exponent)}, len(x)))
		check("Pown")
	}
}

func testPlainPowers[T num.Real](t *testing.T, largestExponent int) {
	r := rand.New(rand.NewPCG(1, 2))
	bases := []float64{7.7, 3, 49, 0, 1, math.Inf(1), math.NaN()}
	for range 3000 {
		bases = append(bases, 100*r.Float64(), math.Ldexp(1+r.Float64(), r.IntN(2*largestExponent)-largestExponent))
	}
	checkPlainPowers(t, converted[T](bases...))
}

// everyPositive returns all values of a 16-bit type from 0 to +Inf.
func everyPositive[T num.Real](fromBits func(uint16) T, infinity uint16) (x []T) {
	for bits := range infinity + 1 {
		x = append(x, fromBits(bits))
	}
	return x
}

func checkPlainPowers[T num.Real](t *testing.T, x []T) {
	want := make([]T, len(x))
	checkPowers(t, x, 1, x)
	vecmath.Mul(want, x, x)
	checkPowers(t, x, 2, want)
	vecmath.Sqrt(want, x)
	checkPowers(t, x, 0.5, want)
	vecmath.Recip(want, x)
	checkPowers(t, x, -1, want)
}

func TestPlainPowers(t *testing.T) {
	testPlainPowers[float32](t, 150)
	testPlainPowers[float64](t, 1075)
	checkPlainPowers(t, everyPositive(num.Float16FromBits, 0x7C00))
	checkPlainPowers(t, everyPositive(num.BFloat16FromBits, 0x7F80))
}

func testPowersOfTen[T num.Real](t *testing.T, largest int) {
	for n := -largest; n <= largest; n++ {
		// None of these is so near a tie of a narrower type that rounding it twice would matter.
		want, _ := strconv.ParseFloat("1e"+strconv.Itoa(n), 64)
		checkPowers(t, converted[T](10), float64(n), converted[T](want))
	}
}

func TestPowersOfTen(t *testing.T) {
	testPowersOfTen[float32](t, 10)
	testPowersOfTen[float64](t, 22)
	testPowersOfTen[num.Float16](t, 22)
	testPowersOfTen[num.BFloat16](t, 22)
}

// PowScalar takes other kernels for these exponents, which must keep the special cases of Pow.
func testPlainScalars[T num.Float](t *testing.T) {
	x := converted[T](7.7, 3, 49, -7.7, 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), 1e-42, 1e-310, -1e38, 1e300)
	x = append(x, -x[8])
	for _, c := range []T{2, 1, 0.5, -1, 0, 4, -0.5} {
		got, want := slices.Clone(x), make([]T, len(x))
		vecmath.PowScalar(got, got, c)
		vecmath.Pow(want, x, slices.Repeat([]T{c}, len(x)))
		for i := range x {
			if math.Float64bits(float64(got[i])) != math.Float64bits(float64(want[i])) {
				t.Errorf("PowScalar(%T(%v), %v) = %v, want %v", c, x[i], c, got[i], want[i])
			}
		}
	}
}

func TestPlainScalars(t *testing.T) {
	testPlainScalars[float32](t)
	testPlainScalars[float64](t)
}
