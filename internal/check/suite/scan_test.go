package suite

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// documentedSums follows the words of the documentation. It remembers whole subtrees, to take n log n steps.
func documentedSums[T num.Float](x []T) []T {
	known := map[[2]int]T{}
	var inPairs func(first, n int) T
	inPairs = func(first, n int) T {
		if n == 1 {
			return x[first]
		}
		left := 1 << (bits.Len(uint(n-1)) - 1)
		if _, ok := known[[2]int{first, left}]; !ok {
			known[[2]int{first, left}] = inPairs(first, left)
		}
		return known[[2]int{first, left}] + inPairs(first+left, n-left)
	}
	sums := make([]T, len(x))
	for i := range sums {
		sums[i] = inPairs(0, i+1)
	}
	return sums
}

func testScan(t *testing.T, single func(*testing.T, Kernel), double func(*testing.T, Kernel)) {
	eachKernel(t, Of(defs.Catalog{}.CumSum()), func(t *testing.T, k Kernel) { ir.ByWidth(k.T.Width(), single, double)(t, k) })
}

func TestCumSumOrder(t *testing.T) { testScan(t, cumSumOrder[float32], cumSumOrder[float64]) }

// cumSumOrder tries the first n elements of some inputs, for many n, so it also shows that later elements do not matter.
func cumSumOrder[T num.Float](t *testing.T, k Kernel) {
	const longest = 3*4096 + 700
	r, huge := Seeded(20), k.T.Format().MaxFinite()
	guardedX, guardedDst := Guarded[T](t, longest), Guarded[T](t, longest)
	for _, specials := range [][]float64{nil, {-ir.NaN}, {ir.Inf}, {ir.Inf, -ir.Inf}, {huge, huge, -huge, -huge}, {huge, -huge, huge, huge, -huge}} {
		x := make([]T, longest)
		for i := range x {
			x[i] = T(r.NormFloat64())
		}
		copy(x, slices.Repeat([]T{T(ir.NegZero)}, 40*len(specials)))
		for i, start := 0, 200+r.IntN(200); i < len(specials); i++ {
			x[start+i] = T(specials[i])
		}
		want := NewSlice(k.T, longest)
		for i, sum := range documentedSums(x) {
			if View[T](want)[i] = sum + 0; sum != sum {
				want.Set(i, Encode(k.T, ir.NaN))
			}
		}
		for _, level := range isa.Available() {
			for n := 0; n <= longest; n += 1 + n/300*r.IntN(40) {
				in, out := guardedX[longest-n:], guardedDst[longest-n:]
				if copy(in, x); n%2 == 1 {
					out = in
				}
				On(level, func() { vecmath.CumSum(out, in) })
				got := NewSlice(k.T, n)
				if copy(View[T](got), out); !sameBytes(got, want.Cut(0, n)) {
					t.Fatalf("%v: wrong sums of %d elements among which are %v", level, n, specials)
				}
			}
		}
	}
}

func TestCumSumFollowsItsElements(t *testing.T) {
	testScan(t, cumSumFollows[float32], cumSumFollows[float64])
}

// cumSumFollows has elements of very different sizes, on which the usual parallel scans fall.
func cumSumFollows[T num.Float](t *testing.T, _ Kernel) {
	r := Seeded(21)
	x, sums := make([]T, 100_000), make([]T, 100_000)
	for i := range x {
		x[i] = T(math.Ldexp(r.Float64(), -r.IntN(70)) * float64(min(r.IntN(12)-1, 1)))
	}
	vecmath.CumSum(sums, x)
	for i := 1; i < len(x); i++ {
		if x[i] >= 0 && sums[i] < sums[i-1] || x[i] <= 0 && sums[i] > sums[i-1] {
			t.Fatalf("element %d is %v, but the sum goes from %v to %v", i, x[i], sums[i-1], sums[i])
		}
	}
}

func TestCumSumError(t *testing.T) {
	// A plain loop ends 1% off.
	const levels = 20
	sums := slices.Repeat([]float32{0.1}, 1<<levels)
	vecmath.CumSum(sums, sums)
	for i, sum := range sums {
		if exact := float64(i+1) * float64(float32(0.1)); math.Abs(float64(sum)-exact) > levels*0x1p-24*exact {
			t.Fatalf("sum %d is %v, want %v", i, sum, exact)
		}
	}
}
