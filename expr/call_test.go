package expr_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/random"
	"github.com/devmath-go/devmath/internal/kernels/race"
	"github.com/devmath-go/devmath/num"
)

// scaled gives x·w·c².
var scaled = MustCompile(func(f *Formula) {
	x, w, c := Input[float32](f, "x"), ColumnInput[float32](f, "w"), Parameter[float32](f, "c")
	f.Output("y", Mul(Mul(x, w), Mul(c, c)))
})

func TestCall(t *testing.T) {
	x, w, y := []float32{1, 2, 3, 4}, []float32{1, 10}, make([]float32, 4)
	call, err := scaled.Bind(Slice("x", x), Slice("w", w), Slice("y", y), Scalar("c", 2), RowLength(2))
	check(t, err)
	gives := func(got []float32, want ...float32) {
		t.Helper()
		if check(t, call.Run(t.Context())); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	gives(y, 4, 80, 12, 160)
	x[0], w[1] = 5, 100
	gives(y, 20, 800, 12, 1600)
	check(t, call.Set(Scalar("c", 1)))
	gives(y, 5, 200, 3, 400)

	for cause, args := range map[string][]Arg{
		"lengths differ":      {Scalar("c", 3), Slice("x", x[:2])},
		"y overlaps w":        {Slice("w", y[1:3])},
		"one for each column": {RowLength(4)},
		"c is given twice":    {Scalar("c", 3), Scalar("c", 4)},
		"overflows":           {Slice("y", x), Scalar("c", 1e39)},
	} {
		if err := call.Set(args...); err == nil || !strings.HasPrefix(err.Error(), "expr.Call.Set: ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
		clear(y)
		gives(y, 5, 200, 3, 400)
	}

	check(t, call.Set(Slice("y", x), Slice("w", []float32{2}), RowLength(1)))
	gives(x, 10, 4, 6, 8)
	gives(x, 20, 8, 12, 16)
}

// One call goes through short and long runs, in place and not.
func TestCallOfRandomFormulas(t *testing.T) {
	for seed := range uint64(9) {
		f := random.New(seed)
		var call *Call
		for i, m := range []random.Matrix{{Rows: 3, Columns: 5}, {Rows: 3, Columns: 5}, {Rows: 1, Columns: 35_000}, {Rows: 1, Columns: 15}, {Rows: 900, Columns: 5}} {
			args, verify := f.Trial(m).Arguments(i%2 == 1)
			var err error
			if call == nil {
				call, err = f.Program.Bind(args...)
			} else {
				err = call.Set(args...)
			}
			check(t, err)
			check(t, errors.Join(call.Run(t.Context()), verify()))
		}
	}
}

// A meddling context does something whenever a run consults it.
type meddling struct {
	context.Context
	meddle func()
}

func (m meddling) Err() error {
	m.meddle()
	return nil
}

func TestMisusedCalls(t *testing.T) {
	refused := func(err error, cause string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	x := suite.Ramp(4)
	_, err := softmax.Bind(Slice("x", x))
	refused(err, "expr.Bind: y is not given")
	_, err = (*Program)(nil).Bind()
	refused(err, "never compiled")
	for _, unbound := range []*Call{nil, {}} {
		refused(unbound.Run(t.Context()), "never bound")
		refused(unbound.Set(), "never bound")
	}

	call, err := softmax.Bind(Slice("x", x), Slice("y", x))
	check(t, err)
	var none context.Context
	refused(call.Run(none), "context is nil")
	duplicate := *call
	check(t, call.Run(meddling{t.Context(), func() {
		refused(call.Set(Cores(1)), "in use")
		refused(duplicate.Run(t.Context()), "in use")
	}}))
}

func TestShortRunsAllocateNothing(t *testing.T) {
	x, y, ctx := suite.Ramp(16), make([]float32, 16), t.Context()
	call, err := scaled.Bind(Slice("x", x), Slice("w", x), Slice("y", y), Scalar("c", 2))
	check(t, err)
	if n := testing.AllocsPerRun(100, func() {
		check(t, call.Set(Scalar("c", 0.1), Slice("x", x)))
		check(t, call.Run(ctx))
		check(t, scaled.Run(ctx, Slice("x", x), Slice("w", x), Slice("y", y), Scalar("c", 2)))
	}); n > 0 && !race.Enabled {
		t.Errorf("%v allocations", n)
	}
}

func TestPorts(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		x := Input[num.BFloat16](f, "x")
		Parameter[int64](f, "unused")
		f.Output("class", Classify(x))
		f.Output("dot", Add(Dot(To[float64](x), ColumnInput[float64](f, "w")), RowInput[float64](f, "bias")))
	})
	double := reflect.TypeFor[float64]()
	want := []Port{
		{"x", reflect.TypeFor[num.BFloat16](), PerElement, false}, {"unused", reflect.TypeFor[int64](), PerRun, false},
		{"class", reflect.TypeFor[num.Class](), PerElement, true},
		{"w", double, PerColumn, false}, {"bias", double, PerRow, false}, {"dot", double, PerRow, true},
	}
	if got := p.Ports(); !slices.Equal(got, want) || (*Program)(nil).Ports() != nil {
		t.Errorf("got %v", got)
	}
}

// BenchmarkShortRun measures the cost of a call, on 16 elements.
func BenchmarkShortRun(b *testing.B) {
	x, y, ctx := suite.Ramp(16), make([]float32, 16), b.Context()
	others := [2][]float32{y, slices.Clone(y)}
	for name, step := range map[string]func(Value) Value{
		"Add":  func(x Value) Value { return Add(x, 1) },
		"Exp":  Exp,
		"SiLU": func(x Value) Value { return Div(x, Add(Exp(Neg(x)), 1)) },
	} {
		p := MustCompile(func(f *Formula) { f.Output("y", step(Input[float32](f, "x"))) })
		call, err := p.Bind(Slice("x", x), Slice("y", y))
		b.Run(name+"/bound", func(b *testing.B) {
			for i := 0; i < b.N && err == nil; i++ {
				err = call.Run(ctx)
			}
		})
		b.Run(name+"/unbound", func(b *testing.B) {
			for i := 0; i < b.N && err == nil; i++ {
				err = p.Run(ctx, Slice("x", x), Slice("y", y))
			}
		})
		b.Run(name+"/unbound on other slices", func(b *testing.B) {
			for i := 0; i < b.N && err == nil; i++ {
				err = p.Run(ctx, Slice("x", x), Slice("y", others[i%2]))
			}
		})
		if err != nil {
			b.Fatal(err)
		}
	}
}
