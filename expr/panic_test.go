package expr_test

import (
	"sync/atomic"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/fault"
)

// The context panics on whichever goroutine is the nth to consult it.
func TestPanicReachesTheCaller(t *testing.T) {
	withProcs(t, 4)
	x, y := suite.Ramp(1<<21), make([]float32, 1<<21)
	for _, columns := range []int{256, 1 << 17, len(x)} {
		call, err := softmax.Bind(Slice("x", x), Slice("y", y), RowLength(columns))
		check(t, err)
		for nth := int64(1); nth < 20; nth++ {
			var asked atomic.Int64
			var returned atomic.Bool
			ctx := meddling{t.Context(), func() {
				if returned.Load() {
					t.Error("a helper outlived the run")
				}
				if asked.Add(1) == nth {
					panic(nth)
				}
			}}
			cause := fault.Recovered(func() { check(t, call.Run(ctx)) })
			if returned.Store(true); cause != nth {
				t.Errorf("rows of %d: recovered %v, want %v", columns, cause, nth)
			}
		}
		y[len(y)-1] = -1
		check(t, call.Set(Cores(1)))
		if check(t, call.Run(t.Context())); y[len(y)-1] < 0 {
			t.Error("the call does nothing after a panic")
		}
	}
}

func TestFaultReachesTheCaller(t *testing.T) {
	withProcs(t, 4)
	const n = 1 << 21
	y := make([]float32, n)
	for _, columns := range []int{256, 1 << 17, n} {
		fault.Expect(t, n, func(x []float32) error {
			return softmax.Run(t.Context(), Slice("x", x), Slice("y", y), RowLength(columns))
		})
	}
}
