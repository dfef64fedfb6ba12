// Package run computes a formula on the CPU. It has two layers.
//
// The upper one decides what is computed when, and by which goroutine: a [Run] cuts its rows, or the
// passes of a long row, into chunks that workers take, and each chunk into tiles that fit the cache.
//
// The lower one computes a tile. A plan is the kernel calls for one graph, and a frame is the memory in
// which one goroutine follows a plan. The upper layer asks a plan only for its
// tile length and its time, and uses a frame only through its methods. A plan is tiled or fused: see routine.go.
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
	phases         func() *phases // which are made when a run first needs them
	columnCost     func() float64 // the nanoseconds for each element of the steps that are the same in every row
	madePhases     atomic.Pointer[phases]
	idle           sync.Pool // of runs
	// uniformsWait says that the uniform steps cannot be computed with the arguments:
	// a table's entries may change before a run, and a loop needs its context.
	uniformsWait bool
	// The bytes that all the arrays have for each element, and the most that one output has.
	elementBytes struct{ all, output int64 }
}

// A pass has the routines of a [formula.Pass].
type pass struct{ scalars, elements *routine }

// Compile plans a graph. The library must have the kernels of its functions.
func Compile(g *formula.Graph, library kernel.Library) *Program {
	f := formula.NewProgram(g)
	p := &Program{Formula: f, uniforms: newRoutine(f.Uniforms, library)}
	p.uniformsWait = f.Uniforms != nil && (f.Uniforms.HasLoop() || f.Uniforms.Gathers())
	if !f.Flat {
		p.phases = sync.OnceValue(func() *phases {
			compiled := compilePhases(f.Phases(), library)
			p.madePhases.Store(compiled)
			return compiled
		})
		p.columnCost = sync.OnceValue(func() float64 { return costOfSteps(f.ColumnSteps()) })
	}
	if f.Phased {
		return p
	}
	p.body = newRoutine(f.Body, library)
	for _, port := range f.Ports {
		if size := int64(port.Elem.Size()); port.Shape == formula.PerElement && !port.Position {
			p.elementBytes.all += size
			if port.Output {
				p.elementBytes.output = max(p.elementBytes.output, size)
			}
		}
	}
	if f.Flat {
		p.passes = []pass{{elements: p.body}}
		return p
	}
	for _, graphs := range f.Passes {
		p.passes = append(p.passes, pass{newRoutine(graphs.Scalars, library), newRoutine(graphs.Elements, library)})
	}
	return p
}

func (p *Program) newRun() *Run { return &Run{Binding: formula.NewBinding(p.Formula), program: p} }

// Bind checks the arguments of a run, and computes what is uniform. The program may be nil.
func (p *Program) Bind(args []formula.Arg) (*Run, error) {
	if p == nil {
		return nil, errors.New("the program was never compiled")
	}
	r, _ := p.idle.Get().(*Run)
	if r == nil {
		r = p.newRun()
	}
	if err := r.Binding.Bind(args); err != nil {
		r.Release()
		return nil, err
	}
	r.prepare()
	return r, nil
}
