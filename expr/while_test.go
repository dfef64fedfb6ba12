package expr_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/random"
	"github.com/devmath-go/devmath/internal/kernels/race"
)

// eachPlan runs test in tiles, and in native code for every instruction set. The function that it is given runs a program that way.
func eachPlan(t *testing.T, test func(t *testing.T, bind func(*Program, ...Arg) *Call)) {
	bindFor := func(t *testing.T, native bool) func(*Program, ...Arg) *Call {
		return func(p *Program, args ...Arg) *Call {
			t.Helper()
			call, err := p.Bind(args...)
			if check(t, err); call.Native() != native {
				t.Fatalf("Native is %v", call.Native())
			}
			return call
		}
	}
	t.Run("tiles", func(t *testing.T) {
		onlyTiles(t)
		test(t, bindFor(t, false))
	})
	eachTarget(t, func(t *testing.T) { test(t, bindFor(t, true)) })
}

func TestRandomLoops(t *testing.T) {
	withProcs(t, 3)
	sizes := []random.Matrix{{Rows: 1, Columns: 1}, {Rows: 401, Columns: 3}, {Rows: 9, Columns: 131}, {Rows: 2, Columns: 700}, {Rows: 37, Columns: 16}}
	var trials []*random.Trial
	for seed := range programs.Seeds(15) {
		trials = append(trials, guarded(t, random.Loops(seed).Trial(sizes[seed%5])))
	}
	eachPlan(t, func(t *testing.T, bind func(*Program, ...Arg) *Call) {
		for _, trial := range trials {
			for _, inPlace := range []bool{false, true} {
				args, verify := trial.Arguments(inPlace)
				check(t, bind(trial.Program, args...).Run(t.Context()))
				check(t, verify())
			}
		}
	})
}

// countUp counts from 0 until it meets to, which it never does if that is negative.
func countUp(f *Formula, limit int, to Value) Value {
	return While(limit, []Value{Constant[float64](f, 0)},
		func(s []Value) Value { return NotEqual(s[0], to) },
		func(s []Value) []Value { return []Value{Add(s[0], 1)} })[0]
}

// Some elements take far more rounds than one call of a kernel makes, and the limit stops others between two calls.
func TestLongLoopsResume(t *testing.T) {
	const limit = 30_011
	p := MustCompile(func(f *Formula) { f.Output("y", countUp(f, limit, Input[float64](f, "x"))) })
	eachPlan(t, func(t *testing.T, bind func(*Program, ...Arg) *Call) {
		x, want := suite.Guarded[float64](t, 601), make([]float64, 601)
		for i := range x {
			if x[i] = float64(i % 40); i%53 == 0 {
				x[i] = float64(i * 67)
			}
			want[i] = min(x[i], limit)
		}
		if check(t, bind(p, Slice("x", x), Slice("y", x)).Run(t.Context())); !slices.Equal(x, want) {
			t.Errorf("got %v", x)
		}
	})
}

// The inner loop would never end for an element that is done with the outer, nor for one that pads a vector.
func TestLoopsRunOnlyWhereTheyAreReached(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		x := Input[float64](f, "x")
		f.Output("y", While(1, []Value{x},
			func([]Value) Value { return GreaterEq(x, 0) },
			func([]Value) []Value { return []Value{Mul(countUp(f, math.MaxInt, x), 2)} })[0])
	})
	eachPlan(t, func(t *testing.T, bind func(*Program, ...Arg) *Call) {
		x := []float64{3, -1, 0, math.Inf(-1), 7}
		if check(t, bind(p, Slice("x", x), Slice("y", x)).Run(t.Context())); !slices.Equal(x, []float64{6, -1, 0, math.Inf(-1), 14}) {
			t.Errorf("got %v", x)
		}
	})
}

func TestLoopsKeepANaNThatTheyDoNotTouch(t *testing.T) {
	odd := math.Float32frombits(0xFFC01234)
	for limit, second := range []uint32{0xFFC01234, 0x7FC00000, 0x7FC00000} {
		p := MustCompile(func(f *Formula) {
			goOn := Input[bool](f, "go")
			f.Output("y", While(limit, []Value{Input[float32](f, "x")},
				func([]Value) Value { return goOn },
				func(s []Value) []Value { return []Value{Add(s[0], 1)} })[0])
		})
		eachPlan(t, func(t *testing.T, bind func(*Program, ...Arg) *Call) {
			x := []float32{odd, odd}
			check(t, bind(p, Slice("x", x), Slice("y", x), Slice("go", []bool{false, true})).Run(t.Context()))
			if got := [2]uint32{math.Float32bits(x[0]), math.Float32bits(x[1])}; got != [2]uint32{0xFFC01234, second} {
				t.Errorf("a limit of %d gives %#x", limit, got)
			}
		})
	}
}

// Wherever an endless loop is, its run lets the collector finish, ends with its context, and writes only final values.
func TestEndlessLoops(t *testing.T) {
	withProcs(t, 3)
	for name, write := range map[string]func(f *Formula, x Value) Value{
		"elements":  func(f *Formula, x Value) Value { return countUp(f, math.MaxInt, x) },
		"rows":      func(f *Formula, x Value) Value { return Add(x, countUp(f, math.MaxInt, Sum(x))) },
		"parameter": func(f *Formula, x Value) Value { return Add(x, countUp(f, math.MaxInt, Constant[float64](f, -1))) },
		"summed":    func(f *Formula, x Value) Value { return Add(x, Sum(countUp(f, math.MaxInt, x))) },
		"nested": func(f *Formula, x Value) Value {
			return While(math.MaxInt, []Value{x},
				func(s []Value) Value { return IsFinite(s[0]) },
				func(s []Value) []Value { return []Value{countUp(f, math.MaxInt, s[0])} })[0]
		},
	} {
		p := MustCompile(func(f *Formula) { f.Output("y", write(f, Input[float64](f, "x"))) })
		eachPlan(t, func(t *testing.T, bind func(*Program, ...Arg) *Call) {
			for _, n := range []int{100, 1 << 17} {
				x := slices.Repeat([]float64{-1}, n)
				call := bind(p, Slice("x", x), Slice("y", x), Cores(2))
				ctx, cancel := context.WithCancel(t.Context())
				time.AfterFunc(2*time.Millisecond, func() {
					runtime.GC()
					cancel()
				})
				if err := call.Run(ctx); !errors.Is(err, context.Canceled) || slices.Max(x) != -1 || slices.Min(x) != -1 {
					t.Errorf("%s of %d: %v, and values up to %v", name, n, err, slices.Max(x))
				}
			}
		})
	}
}

func TestLoopsOfNoRounds(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		x := Input[float64](f, "x")
		f.Output("y", countUp(f, 0, x))
		f.Output("z", While(3, []Value{x},
			func(s []Value) Value { return IsFinite(s[0]) },
			func(s []Value) []Value { return []Value{Add(Add(s[0], 1), countUp(f, 0, s[0]))} })[0])
	})
	eachPlan(t, func(t *testing.T, bind func(*Program, ...Arg) *Call) {
		x, y, z := []float64{5, -1, 2}, []float64{9, 9, 9}, make([]float64, 3)
		check(t, bind(p, Slice("x", x), Slice("y", y), Slice("z", z)).Run(t.Context()))
		if !slices.Equal(y, []float64{0, 0, 0}) || !slices.Equal(z, []float64{8, 2, 5}) {
			t.Error(y, z)
		}
	})
}

func TestLoopsAllocateNothingOnceWarm(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		x := Input[float64](f, "x")
		f.Output("y", Add(countUp(f, 9000, x), Gather(Table[float64](f, "t"), To[int32](x), 0)))
	})
	eachPlan(t, func(t *testing.T, bind func(*Program, ...Arg) *Call) {
		x := []float64{1, 5, 8000, 2, 3}
		call := bind(p, Slice("x", x), Slice("t", x), Slice("y", make([]float64, len(x))))
		if n := testing.AllocsPerRun(3, func() { call.Run(t.Context()) }); n > 0 && !race.Enabled {
			t.Errorf("%v allocations", n)
		}
	})
}

func TestFaultyLoops(t *testing.T) {
	positive := func(s []Value) Value { return Less(0, s[0]) }
	same := func(s []Value) []Value { return s }
	stepping := func(x Value, step func(Value) Value) Value {
		return While(9, []Value{x}, positive, func(s []Value) []Value { return []Value{step(s[0])} })[0]
	}
	leaked := func(x Value) (inner Value) {
		stepping(x, func(s Value) Value {
			inner = Exp(s)
			return inner
		})
		return inner
	}
	var nest func(x Value) Value
	nest = func(x Value) Value { return stepping(x, nest) }

	for cause, write := range map[string]func(f *Formula, x Value) Value{
		"While: the limit is -1":    func(f *Formula, x Value) Value { return While(-1, []Value{x}, positive, same)[0] },
		"While: a function is nil":  func(f *Formula, x Value) Value { return While(1, []Value{x}, nil, same)[0] },
		"a function is nil":         func(f *Formula, x Value) Value { return While(1, []Value{x}, positive, nil)[0] },
		"While: the state is empty": func(f *Formula, x Value) Value { return While(1, nil, positive, same)[0] },
		"While: a Value was never":  func(f *Formula, x Value) Value { return While(1, []Value{x, {}}, positive, same)[0] },
		"step: a Value was never":   func(f *Formula, x Value) Value { return stepping(x, func(Value) Value { return Value{} }) },
		"While: more returns float3": func(f *Formula, x Value) Value {
			return While(1, []Value{x}, func([]Value) Value { return x }, same)[0]
		},
		"While: step returns 0 values, but the state has 1": func(f *Formula, x Value) Value {
			return While(1, []Value{x}, positive, func([]Value) []Value { return nil })[0]
		},
		"step returns float64 for value 0 of the state, which is float32": func(f *Formula, x Value) Value { return stepping(x, To[float64]) },
		"Sum: a loop cannot hold a reduction":                             func(f *Formula, x Value) Value { return stepping(x, Sum) },
		"Norm: a loop cannot hold a reduction":                            func(f *Formula, x Value) Value { return stepping(x, Norm) },
		"output y: a Value from inside a loop is used after it":           func(f *Formula, x Value) Value { return leaked(x) },
		"Add: a Value from inside a loop is used after it": func(f *Formula, x Value) Value {
			inner := leaked(x)
			return stepping(x, func(s Value) Value { return Add(s, inner) })
		},
		"output z changes with the rounds of a loop": func(f *Formula, x Value) Value {
			return stepping(x, func(s Value) Value {
				f.Output("z", s)
				return s
			})
		},
		"more than 16 loops":              func(f *Formula, x Value) Value { return nest(x) },
		"101 values in its state and fro": func(f *Formula, x Value) Value { return While(1, slices.Repeat([]Value{x}, 101), positive, same)[0] },
		"a loop has more than 2048 steps": func(f *Formula, x Value) Value {
			return stepping(x, func(s Value) Value {
				for {
					s = Abs(s)
				}
			})
		},
	} {
		_, err := Compile(func(f *Formula) { f.Output("y", write(f, Input[float32](f, "x"))) })
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.HasPrefix(err.Error(), "expr.Compile: while_test.go:") {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
