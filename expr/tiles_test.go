package expr_test

import (
	"slices"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/run/native"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// onlyTiles keeps a test from native code.
func onlyTiles(t *testing.T) {
	was := native.Disabled.Swap(true)
	t.Cleanup(func() { native.Disabled.Store(was) })
}

func normals[T num.Float](seed uint64, n int) []T {
	r, x := suite.Seeded(seed), make([]T, n)
	for i := range x {
		x[i] = T(r.NormFloat64())
	}
	return x
}

// The tiles change their way of folding rows, and of spreading a value over one, with its length.
func TestTilesAtEveryRowLength(t *testing.T) {
	onlyTiles(t)
	t.Run("float32", checkEveryRowLength[float32])
	t.Run("float64", checkEveryRowLength[float64])
}

func checkEveryRowLength[T num.Float](t *testing.T) {
	p := MustCompile(func(f *Formula) {
		x := Input[T](f, "x")
		// These take a value for each row as a scalar, as a slice, and as a condition.
		scaled := Mul(Sub(x, MaxOf(x)), Rnorm(x))
		f.Output("y", Select(Less(Sum(x), 0), Fmax(scaled, MinOf(x)), scaled))
	})
	lengths := []int{255, 256, 257, 511, 513, 768, 1000, 4096, 4097}
	for columns := range 140 {
		lengths = append(lengths, columns+1)
	}
	for _, columns := range lengths {
		x := normals[T](1, (9000/columns+2)*columns)
		got, want := make([]T, len(x)), make([]T, 0, len(x))
		for row := range slices.Chunk(x, columns) {
			largest, smallest, rnorm, sum := vecmath.MaxOf(row), vecmath.MinOf(row), vecmath.Rnorm(row), vecmath.Sum(row)
			for _, v := range row {
				if v = (v - largest) * rnorm; sum < 0 {
					v = max(v, smallest)
				}
				want = append(want, v)
			}
		}
		check(t, p.Run(t.Context(), Slice("x", x), Slice("y", got), RowLength(columns)))
		if !slices.Equal(got, want) {
			t.Fatalf("rows of %d differ from vecmath", columns)
		}
	}
}

// A tile that holds one value is kept from run to run, until the value changes.
func TestTilesFollowAParameter(t *testing.T) {
	onlyTiles(t)
	p := MustCompile(func(f *Formula) {
		f.Output("y", Fmin(Fmax(Input[float32](f, "x"), Parameter[float32](f, "least")), 1))
	})
	for _, n := range []int{5, 10_000} {
		x, y := normals[float32](2, n), make([]float32, n)
		call, err := p.Bind(Slice("x", x), Slice("y", y), Scalar("least", 0))
		check(t, err)
		for _, least := range []float32{0, 0.5, 0.5, -1} {
			check(t, call.Set(Scalar("least", least)))
			check(t, call.Run(t.Context()))
			for i, v := range x {
				if want := min(max(v, least), 1); y[i] != want {
					t.Fatalf("element %d of %d is %v, want %v", i, n, y[i], want)
				}
			}
		}
	}
}

// Whether an output must wait in a slot depends on which input it replaces, and that may change between runs.
func TestTilesInPlaceOfEitherInput(t *testing.T) {
	onlyTiles(t)
	p := MustCompile(func(f *Formula) {
		twice := Mul(Input[float64](f, "early"), 2)
		f.Output("twice", twice)
		f.Output("sum", Add(twice, Input[float64](f, "late")))
	})
	for _, n := range []int{5, 10_000} {
		early, late := normals[float64](3, n), normals[float64](4, n)
		call, err := p.Bind(Slice("early", early), Slice("late", late), Slice("twice", early), Slice("sum", late))
		check(t, err)
		for _, outputs := range [][2][]float64{{early, late}, {late, early}, {early, late}} {
			twice, sum := make([]float64, n), make([]float64, n)
			vecmath.MulScalar(twice, early, 2)
			vecmath.Add(sum, twice, late)
			check(t, call.Set(Slice("twice", outputs[0]), Slice("sum", outputs[1])))
			check(t, call.Run(t.Context()))
			if !slices.Equal(outputs[0], twice) || !slices.Equal(outputs[1], sum) {
				t.Fatalf("wrong results for %d elements", n)
			}
		}
	}
}
