package run

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// A routine is a graph with the plans that compute it. They all give the same bits.
//
// The tiled plan calls the kernels of vecmath, and is ready at once. A fused plan has native kernels, which take
// milliseconds to compile. So it is made only once the routine has spent more than that on the runs that it would serve.
type routine struct {
	graph   *formula.Graph
	library kernel.Library
	tiled   *plan
	fused   atomic.Pointer[[]fusedPlan] // the newest last

	mutex       sync.Mutex // held while an account changes, or a plan is made
	accounts    []account  // the last used last
	compileTime float64    // estimated, in nanoseconds; zero until it is needed
}

// A variant is what a fused plan is made for.
type variant struct {
	target *vector.Target
	// columns is the length of a row, or zero for a plan that takes any.
	columns int
	strides strides
	// streaming says that the arrays are too long for the caches near the core, and pastCache that the outputs are for any cache.
	streaming, pastCache bool
}

// A fusedPlan has no plan if making one has failed, which is not tried again.
type fusedPlan struct {
	variant
	plan *plan
}

// An account is the nanoseconds that runs have taken for want of a variant.
type account struct {
	variant
	spent float64
}

// mostVariants bounds the fused plans and the accounts of a routine. Beyond it, the oldest are forgotten.
const mostVariants = 16

func newRoutine(g *formula.Graph, library kernel.Library) *routine {
	if g == nil {
		return nil
	}
	return &routine{graph: g, library: library, tiled: newPlan(g, library)}
}

// tiledTime estimates the nanoseconds of a run without native code.
func (rt *routine) tiledTime(rows, columns int) float64 {
	return rt.tiled.time(rows, columns) + cost.NanosecondsPerCall*float64(len(rt.tiled.steps))
}

// find returns the fused plan for a variant, if any, and whether it has been tried.
func (rt *routine) find(v variant) (p *plan, tried bool) {
	if plans := rt.fused.Load(); plans != nil {
		for i := range *plans {
			if f := &(*plans)[i]; f.variant == v {
				return f.plan, true
			}
		}
	}
	return nil, false
}

// spend adds a run's time to the account of a variant, and makes its plan if that now pays.
// It returns at once if another goroutine is at work here, unless it is told to wait.
func (rt *routine) spend(ctx context.Context, v variant, nanoseconds float64, wait bool) {
	if wait {
		rt.mutex.Lock()
	} else if !rt.mutex.TryLock() {
		return
	}
	defer rt.mutex.Unlock()
	if _, tried := rt.find(v); tried {
		return
	}
	a := rt.accountOf(v)
	// The least time that any graph takes spares a program that runs once the weighing of its own.
	if a.spent += nanoseconds; !cost.WorthCompiling(a.spent, cost.Group{}.CompileNanoseconds()) {
		return
	}
	if rt.compileTime == 0 {
		rt.compileTime = rt.graph.Weight().CompileNanoseconds()
	}
	if !cost.WorthCompiling(a.spent, rt.compileTime) {
		return
	}
	if !hasTimeToCompile(ctx, rt.compileTime) {
		return
	}

	a.spent = 0
	p, _ := newFusedPlan(ctx, rt.graph, rt.library, v) // where there is no native code, the tiles serve
	if ctx.Err() != nil && p == nil {
		return
	}
	var plans []fusedPlan
	if old := rt.fused.Load(); old != nil {
		plans = append(plans, (*old)[max(0, len(*old)+1-mostVariants):]...)
	}
	plans = append(plans, fusedPlan{v, p})
	rt.fused.Store(&plans)
}

// hasTimeToCompile reports whether a run's deadline is far enough. A kernel's compilation cannot be cancelled, so it waits for such a run.
func hasTimeToCompile(ctx context.Context, nanoseconds float64) bool {
	deadline, has := ctx.Deadline()
	return !has || cost.WorthCompiling(float64(time.Until(deadline)), nanoseconds)
}

// accountOf also makes the account the last to be forgotten.
func (rt *routine) accountOf(v variant) *account {
	found := account{variant: v}
	if i := slices.IndexFunc(rt.accounts, func(a account) bool { return a.variant == v }); i >= 0 {
		found = rt.accounts[i]
		rt.accounts = slices.Delete(rt.accounts, i, i+1)
	} else if len(rt.accounts) == mostVariants {
		rt.accounts = slices.Delete(rt.accounts, 0, 1)
	}
	rt.accounts = append(rt.accounts, found)
	return &rt.accounts[len(rt.accounts)-1]
}
