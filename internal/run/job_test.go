package run

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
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
	x := make([]float32, n)
	for _, columns := range []int{64, n / 32, n} {
		for cores, want := range map[int]int{1: 1, 3: 3, 100: procs} {
			ctx := &meeting{Context: t.Context(), workers: int64(want)}
			ctx.missing.Add(want)
			p := Compile(formula.Of(defs.Named("Norm").Instance(ir.Variant{T: ir.Float32})))
			r, err := Start(ctx, new(formula.Hide(p)), []formula.Arg{
				{Role: formula.Array, Name: "x", Elem: ir.Float32, Span: operand.Of(x)},
				{Role: formula.Array, Name: "dst", Elem: ir.Float32, Span: operand.Of(make([]float32, n/columns))},
				{Role: formula.RowLength, Setting: columns}, {Role: formula.Cores, Setting: cores},
			})
			if err != nil {
				t.Fatal(err)
			}
			if err := r.Compute(0, r.Rows); err != nil || len(r.workers) != want {
				t.Errorf("rows of %d on %d cores: %d workers (%v)", columns, cores, len(r.workers), err)
			}
		}
	}
}
