// Package run computes a formula on the CPU. It has two layers.
//
// The upper one decides what is computed when, and by which goroutine: a [Run] cuts its rows, or the
// passes of a long row, into chunks that workers take, and each chunk into tiles that fit the cache.
//
// The lower one computes a tile. A plan is the kernel calls for one graph, and a frame is the memory in
// which one goroutine follows a plan. The upper layer gets each plan from [Run.planFor], asks it only
// for its tile length and its time, and uses a frame only through its methods.
package run

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// A Program is a formula that is ready to run. Any goroutine may use it.
type Program struct {
	Formula *formula.Program

	uniforms, body *routine
	passes         []pass
	idle           sync.Pool // of runs
}

// A pass has the routines of a [formula.Pass].
type pass struct{ scalars, elements *routine }

// A routine is a graph with the plan that computes it. As all plans for
// a graph give the same bits, one may replace another while runs go on.
type routine struct {
	graph *formula.Graph
	plan  atomic.Pointer[plan]
}

// Compile plans a graph. The library must have the kernels of its functions.
func Compile(g *formula.Graph, library kernel.Library) *Program {
	routineOf := func(g *formula.Graph) *routine {
		if g == nil {
			return nil
		}
		r := &routine{graph: g}
		r.plan.Store(newPlan(g, library))
		return r
	}
	f := formula.NewProgram(g)
	p := &Program{Formula: f, uniforms: routineOf(f.Uniforms), body: routineOf(f.Body)}
	if f.Flat {
		p.passes = []pass{{elements: p.body}}
		return p
	}
	for _, graphs := range f.Passes {
		p.passes = append(p.passes, pass{routineOf(graphs.Scalars), routineOf(graphs.Elements)})
	}
	return p
}

// Bind checks the arguments of a run, and computes what is uniform. The program may be nil.
func (p *Program) Bind(args []formula.Arg) (*Run, error) {
	if p == nil {
		return nil, errors.New("the program was never compiled")
	}
	r, _ := p.idle.Get().(*Run)
	if r == nil {
		r = &Run{Binding: formula.NewBinding(p.Formula), program: p}
	}
	if err := r.Binding.Bind(args); err != nil {
		r.Release()
		return nil, err
	}
	r.prepare()
	return r, nil
}
