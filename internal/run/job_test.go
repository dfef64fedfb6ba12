package run

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// A meeting holds each worker at its first chunk until all have one. With too few, the test deadlocks.
type meeting struct {
	context.Context
	workers int64
	asked   atomic.Int64
	missing sync.WaitGroup
}

func (m *meeting) Err() error {
	const beforeAnyChunk = 1
	if n := m.asked.Add(1) - beforeAnyChunk; 0 < n && n <= m.workers {
		m.missing.Done()
		m.missing.Wait()
	}
	return nil
}

func TestWorkersAreAsManyAsAllowed(t *testing.T) {
	const procs, n = 4, 1 << 22
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(procs))
	x := suite.NewSlice(ir.Float32, n)
	for _, columns := range []int{64, n / 32, n} {
		for cores, want := range map[int]int{1: 1, 3: 3, 100: procs} {
			ctx := &meeting{Context: t.Context(), workers: int64(want)}
			ctx.missing.Add(want)
			p := Compile(formula.Of(defs.Named("Norm").Instance(ir.Variant{T: ir.Float32})), kernel.Library{kernel.Norm})
			r, err := p.Bind([]formula.Arg{
				x.Arg("x", false), suite.NewSlice(ir.Float32, n/columns).Arg("dst", false),
				formula.RowLengthArg(columns), formula.CoresArg(cores),
			})
			if err != nil {
				t.Fatal(err)
			}
			r.Compile() // which would otherwise look at the context too
			if err := r.Compute(ctx); err != nil || len(r.workers) != want {
				t.Errorf("rows of %d on %d cores: %d workers (%v)", columns, cores, len(r.workers), err)
			}
		}
	}
}
