package run

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// A watcher is a context that calls a function whenever it is looked at.
type watcher struct {
	context.Context
	look func() error
}

func (w watcher) Err() error { return w.look() }

// bindAlone returns a run of the kernel on one core.
func bindAlone(tb testing.TB, k suite.Kernel, operands []suite.Slice) *Run {
	args := []formula.Arg{formula.CoresArg(1)}
	for i, p := range k.Params {
		args = append(args, operands[i].Arg(p.Name, p.Scalar))
	}
	r, err := Compile(formula.Of(k.Instance), kernel.Library{sets[k.Function.Name]}).Bind(args)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

// In portable Go these inputs take over 200 ns each, and ordinary ones 7.
func TestSlowInputsLeaveTheContextWatched(t *testing.T) {
	const mostUnwatched = 2048
	k := suite.Of(defs.Named("Mod"))[1]
	x, y := 1.7e308, 1.5e-323
	for _, n := range []int{4096, 20_000, 100_001} {
		suite.On(isa.Generic, func() {
			args := k.Repeated([]suite.Case{{math.Float64bits(x), math.Float64bits(y)}}, n)
			dst, done := suite.View[float64](args[0]), 0
			for i := range dst {
				dst[i] = -1
			}
			look := func() error {
				before := done
				for done < n && dst[done] == math.Mod(x, y) {
					done++
				}
				if done-before > mostUnwatched {
					t.Fatalf("%d of %d elements were computed with no look at the context", done-before, n)
				}
				return nil
			}
			if err := bindAlone(t, k, args).Compute(watcher{t.Context(), look}); err != nil || look() != nil || done != n {
				t.Errorf("%d of %d elements are right (%v)", done, n, err)
			}
		})
	}
}

// A kernel with a scalar is cut into pieces too, whether all rows share that or each has its own.
func TestPiecesOfRows(t *testing.T) {
	const rows, columns = 3, 1300
	pow := suite.Of(defs.Named("Pow"))[0]
	for _, shape := range []formula.Shape{formula.Uniform, formula.PerRow} {
		suite.On(isa.Generic, func() {
			want := suite.Arguments(pow.Params, pow.Cases(suite.Typical, suite.Seeded(1), rows*columns))
			exponents := suite.NewSlice(ir.Float32, rows)
			for i := range rows * columns {
				row := i / columns
				if shape == formula.Uniform {
					row = 0
				}
				exponents.Set(row, ir.W32.Bits(float64(row)+1.5))
				want[2].Set(i, exponents.At(row))
			}
			pow.Vector(want)

			g := &formula.Graph{}
			g.Output("dst", g.Call(pow.Instance, g.Input("x", ir.Float32, formula.PerElement), g.Input("y", ir.Float32, shape))[0])
			got := suite.NewSlice(ir.Float32, rows*columns)
			r, err := Compile(g, kernel.Library{sets["Pow"]}).Bind([]formula.Arg{
				got.Arg("dst", false), want[1].Arg("x", false), exponents.Arg("y", shape == formula.Uniform), formula.RowLengthArg(columns),
			})
			if err == nil {
				err = r.Compute(t.Context())
			}
			if err != nil || !slices.Equal(got.Bytes, want[0].Bytes) {
				t.Errorf("shape %v: the results differ from vecmath's (%v)", shape, err)
			}
		})
	}
}

// BenchmarkUnwatchedContext gives, for each function on its slowest inputs, the longest time between two
// looks at the context. It should stay under a millisecond. With -benchtime 3x it takes about two minutes.
func BenchmarkUnwatchedContext(b *testing.B) {
	const n, looks = 1 << 19, 8
	for _, level := range isa.Available() {
		for _, k := range suite.All() {
			if k.T.Parts() == 2 {
				continue // formulas have no complex values
			}
			b.Run(level.String()+"/"+k.Name, func(b *testing.B) {
				suite.On(level, func() {
					args := k.Repeated(k.Slowest(), n)
					if k.Lines > 0 {
						args[0] = args[0].Cut(0, 1)
					}
					r := bindAlone(b, k, args)
					// The looks come at the same places in every run, so the least of each gap is free of noise.
					var gaps []time.Duration
					for b.Loop() {
						i, last := 0, time.Now()
						look := func() error {
							if i >= looks {
								return context.Canceled
							}
							if i == len(gaps) {
								gaps = append(gaps, time.Hour)
							}
							gaps[i], last, i = min(gaps[i], time.Since(last)), time.Now(), i+1
							return nil
						}
						r.Compute(watcher{b.Context(), look})
						look()
					}
					b.ReportMetric(float64(slices.Max(gaps)), "ns/op")
				})
			})
		}
	}
}
