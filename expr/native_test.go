package expr_test

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/random"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/internal/run/native"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

func init() { ir.AfterEachPass = (*ir.Kernel).Verify }

// eachTarget runs test for every instruction set that native code is made for here.
func eachTarget(t *testing.T, test func(t *testing.T)) {
	for _, level := range isa.Available() {
		suite.On(level, func() {
			t.Run(level.String(), func(t *testing.T) {
				if native.Target() == nil {
					t.Skip("no native code is made for this level on this system")
				}
				test(t)
			})
		})
	}
}

// runNative binds a program, and runs it once.
func runNative(t *testing.T, p *Program, args ...Arg) *Call {
	t.Helper()
	call, err := p.Bind(args...)
	check(t, err)
	if !call.Native() || !p.Native() {
		t.Fatal("a bound program has no native code")
	}
	check(t, call.Run(t.Context()))
	return call
}

// guarded makes a trial's arrays end where the memory that can be touched does.
func guarded(t *testing.T, trial *random.Trial) *random.Trial {
	trial.Allocate = func(e ir.Elem, n int) suite.Slice {
		return suite.Slice{Elem: e, Bytes: suite.Guarded[byte](t, n*e.Size())}
	}
	return trial
}

func TestRandomFormulasInNativeCode(t *testing.T) {
	withProcs(t, 3)
	// Between them: packed, unrolled and segmented rows, rows that are too long to know, and arrays that stream.
	small := [][2]int{{1, 1}, {700, 3}, {37, 7}, {301, 12}, {130, 16}, {21, 50}, {9, 131}, {9, 384}, {5, 1024}, {3, 1155}, {2, 5000}}
	large := [][2]int{{150, 777}, {1, 140_001}, {2, 66_000}, {12, 33_000}, {30_000, 4}, {2000, 64}}
	defer func(old int) { isa.StreamFrom = old }(isa.StreamFrom)
	isa.StreamFrom = 1 << 18
	eachTarget(t, func(t *testing.T) {
		for seed := range programs.Seeds(22) {
			f, i := random.New(seed), int(seed)
			sizes := [][2]int{small[i%len(small)], small[(3*i+1)%len(small)]}
			if i%22 < 12 {
				sizes[1] = large[i/2%len(large)]
			}
			for _, size := range sizes {
				trial := f.Trial(random.Matrix{Rows: size[0], Columns: size[1]})
				for cores, inPlace := range []bool{false, true, false} {
					args, verify := trial.Arguments(inPlace)
					runNative(t, f.Program, append(args, Cores(1+cores))...)
					check(t, verify())
				}
			}
		}
	})
}

func sameBits[T num.Float](x, y T) bool {
	return math.Float64bits(float64(x)) == math.Float64bits(float64(y))
}

// rowFormula has every fold, and combines the elements with a value for each row and one for each column.
func rowFormula[T num.Float]() *Program {
	return MustCompile(func(f *Formula) {
		x, w := Input[T](f, "x"), ColumnInput[T](f, "w")
		f.Output("sum", Sum(Mul(x, w)))
		f.Output("max", MaxOf(x))
		f.Output("min", MinOf(x))
		f.Output("weight", Sum(w))
		f.Output("y", Sub(Mul(x, RowInput[T](f, "scale")), Sum(x)))
	})
}

// checkRows runs rowFormula on arrays that end where the readable memory does.
func checkRows[T num.Float](t *testing.T, p *Program, rows, columns int, run func(args ...Arg)) {
	r := suite.Seeded(uint64(columns))
	draw := func(n int) []T {
		s := suite.Guarded[T](t, n)
		for i := range s {
			if s[i] = T(r.NormFloat64() * math.Exp2(8*r.Float64())); r.IntN(8*columns) == 0 {
				s[i] = T([]float64{0, math.Copysign(0, -1), math.Inf(-1), math.NaN(), -math.NaN()}[r.IntN(5)])
			}
		}
		return s
	}
	x, w, scale, y := draw(rows*columns), draw(columns), draw(rows), draw(rows*columns)
	sums, maxima, minima, weights := draw(rows), draw(rows), draw(rows), draw(rows)
	run(Slice("x", x), Slice("w", w), Slice("scale", scale), Slice("y", y), RowLength(columns),
		Slice("sum", sums), Slice("max", maxima), Slice("min", minima), Slice("weight", weights))

	want := make([]T, columns)
	for i, row := range slices.Collect(slices.Chunk(x, columns)) {
		vecmath.MulScalar(want, row, scale[i])
		vecmath.AddScalar(want, want, -vecmath.Sum(row))
		got, folds := []T{sums[i], maxima[i], minima[i], weights[i]}, []T{vecmath.Dot(row, w), vecmath.MaxOf(row), vecmath.MinOf(row), vecmath.Sum(w)}
		if !slices.EqualFunc(got, folds, sameBits) || !slices.EqualFunc(y[i*columns:][:columns], want, sameBits) {
			t.Fatalf("%T, row %d of %d with %d columns: the folds are %v and should be %v, or else y differs", want, i, rows, columns, got, folds)
		}
	}
}

func TestEveryKindOfRow(t *testing.T) {
	lengths := []int{47, 48, 63, 64, 65, 100, 127, 128, 129, 255, 256, 257, 271, 272, 385, 768, 1000, 2049, 4096, 20_000}
	for columns := range 34 {
		lengths = append(lengths, 1+columns)
	}
	eachTarget(t, func(t *testing.T) {
		singles, doubles := rowFormula[float32](), rowFormula[float64]()
		for _, columns := range lengths {
			for _, rows := range []int{1, min(71, 3+2000/columns)} {
				checkRows[float32](t, singles, rows, columns, func(args ...Arg) { runNative(t, singles, args...) })
				checkRows[float64](t, doubles, rows, columns, func(args ...Arg) { runNative(t, doubles, args...) })
			}
		}
	})
}

// A length that keeps changing earns no kernels of its own, but in the end those for any length.
func TestChangingRowLengths(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		p, afterwards := rowFormula[float32](), 0
		for columns := 200; afterwards < 8; columns++ {
			checkRows[float32](t, p, 40, columns, func(args ...Arg) { check(t, p.Run(t.Context(), args...)) })
			if p.Native() {
				afterwards++
			} else if columns > 1000 {
				t.Fatal("still no native code")
			}
		}
	})
}

func TestNativeCodeComesWithTime(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		p := MustCompile(func(f *Formula) { f.Output("y", Mul(Add(Input[float32](f, "x"), 1), 3)) })
		x, y, runs := suite.Ramp(1000), make([]float32, 1000), 0
		for ; !p.Native() && runs < 1e6; runs++ {
			if check(t, p.Run(t.Context(), Slice("x", x), Slice("y", y))); y[999] != (x[999]+1)*3 {
				t.Fatal(y[999])
			}
		}
		if runs < 100 || !p.Native() {
			t.Errorf("native after %d short runs: %v", runs, p.Native())
		}
	})
}

// impatient is a context whose deadline is always a microsecond away.
type impatient struct{ context.Context }

func (impatient) Deadline() (time.Time, bool) { return time.Now().Add(time.Microsecond), true }

func TestNoCompilingNearADeadline(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		p := MustCompile(func(f *Formula) { f.Output("y", Mul(Input[float32](f, "x"), 5)) })
		args := []Arg{Slice("x", suite.Ramp(1<<16)), Slice("y", make([]float32, 1<<16))}
		for range 100 {
			check(t, p.Run(impatient{t.Context()}, args...))
		}
		if p.Native() {
			t.Fatal("a run with no time to spare compiled")
		}
		if check(t, p.Run(t.Context(), args...)); !p.Native() {
			t.Error("the next run with time did not compile")
		}
	})
}

// The sign of a NaN is that of the canonical one wherever it can be seen, however a machine would have made it.
func TestNaNsThatAreSeen(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		p := MustCompile(func(f *Formula) {
			x := Input[float32](f, "x")
			nan := func(by float64) Value { return Mul(Sub(x, x), by) }
			f.Output("copied", Copysign(1, nan(1)))
			f.Output("negated", Neg(nan(2)))
			f.Output("selected", Select(Less(0, x), nan(3), 1))
			f.Output("signed", Select(Signbit(Neg(nan(4))), x, 1))
		})
		x := slices.Repeat([]float32{float32(math.Inf(1))}, 100)
		args, outputs := []Arg{Slice("x", x)}, map[string][]float32{}
		want := map[string]uint32{"copied": 0x3F800000, "negated": 0xFFC00000, "selected": 0x7FC00000, "signed": 0x7F800000}
		for name := range want {
			outputs[name] = make([]float32, len(x))
			args = append(args, Slice(name, outputs[name]))
		}
		runNative(t, p, args...)
		for name, y := range outputs {
			if first, last := math.Float32bits(y[0]), math.Float32bits(y[99]); first != want[name] || last != want[name] {
				t.Errorf("%s is %#x and %#x, want %#x", name, first, last, want[name])
			}
		}
	})
}

// After many NaNs a step changes to its second kernel, and now and then back.
func TestMissingValues(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		p := MustCompile(func(f *Formula) {
			x := Input[float32](f, "x")
			f.Output("y", Pow(Log(Add(x, 6)), Exp(x)))
		})
		x := suite.Ramp(20_000)
		for i := 0; i < len(x); i += 37 {
			x[i] = float32([]float64{math.NaN(), -math.NaN(), math.Inf(-1), -5}[i%4])
		}
		y, want, exponent := make([]float32, len(x)), make([]float32, len(x)), make([]float32, len(x))
		vecmath.AddScalar(want, x, 6)
		vecmath.Log(want, want)
		vecmath.Exp(exponent, x)
		vecmath.Pow(want, want, exponent)

		call := runNative(t, p, Slice("x", x), Slice("y", y), Cores(1))
		before := native.Compiled.Load()
		for run := range 100 {
			clear(y)
			if check(t, call.Run(t.Context())); !slices.EqualFunc(y, want, sameBits) {
				t.Fatalf("run %d differs", run)
			}
		}
		if native.Compiled.Load() == before {
			t.Error("no second kernel was made")
		}
	})
}
