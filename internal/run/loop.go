package run

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/run/kernel"
	"github.com/devmath-go/devmath/internal/run/native"
)

// A loop is a step that may take any time, so it is never one call. Go code drives it, on copies of its operands
// (see loop_frame.go), and has three ways to make its rounds. They all give the same bits.
//
//   - Tiled plans compute the condition and the next state, a round at a time.
//   - Fused plans do the same, if a round is long, or has another loop inside.
//   - Otherwise one native kernel makes as many rounds as it may without an interruption, with the state in registers.
type loop struct {
	*formula.Loop
	library kernel.Library
	weight  cost.Group // of a round
	// shapes has how each operand lies in memory. One that has a value wherever the step does counts as PerElement.
	shapes []formula.Shape
	// results has, for each of the step's destinations, the value of the state that goes there.
	results []int

	tiled    rounds
	compiled atomic.Pointer[rounds]
	// No estimate knows how long a loop will take. So one that starts in tiles keeps its own account, and is compiled in mid-run.
	spent     atomic.Int64 // nanoseconds
	compiling sync.Mutex
}

// A rounds is one of the ways to make them. It has either the plans or the kernel.
type rounds struct {
	target     *vector.Target // nil if the plans are tiled
	more, step *plan

	kernel *nativeCall
	ports  []int // of its parameters
	most   int   // rounds in a call
}

// addLoop adds the step of a loop. It has a destination for each of the given results, and a place for each operand.
func (p *plan) addLoop(g *formula.Graph, n *formula.Node, library kernel.Library, results []int, places []place) *loop {
	l := &loop{Loop: n.Loop, library: library, results: results, weight: n.Loop.Weight()}
	l.tiled = rounds{more: newPlan(l.More, library), step: newPlan(l.Step, library)}
	for _, a := range n.Args {
		switch {
		case a.Kind == formula.Read && g.Ports[a.Port].Shape == formula.PerColumn:
			l.shapes = append(l.shapes, formula.PerColumn)
		case a.Shape == n.Shape:
			l.shapes = append(l.shapes, formula.PerElement)
		default:
			l.shapes = append(l.shapes, a.Shape)
		}
	}
	p.addStep(step{action: runLoop, shape: n.Shape, loop: l}, places...)
	p.longestTile = cost.LoopTile

	time := cost.ExpectedRounds(l.Limit) * (l.tiled.more.cost + l.tiled.step.cost)
	if n.Shape == formula.PerElement {
		p.cost += time
	} else {
		p.rowCost += time
	}
	return l
}

// roundsFor returns the fastest way that there is so far. Native code could not read a table that is on a GPU.
func (l *loop) roundsFor(m *formula.Memory) *rounds {
	if r := l.compiled.Load(); r != nil && r.target == native.Target() && m.DeviceTables == nil {
		return r
	}
	return &l.tiled
}

// spend adds to the time of the tiled plans, and compiles the loop if that now pays.
func (l *loop) spend(ctx context.Context, nanoseconds float64) {
	target, compileTime := native.Target(), l.weight.CompileNanoseconds()
	if target == nil || !cost.WorthCompiling(float64(l.spent.Add(int64(nanoseconds))), compileTime) || !l.compiling.TryLock() {
		return
	}
	defer l.compiling.Unlock()
	if r := l.compiled.Load(); r != nil && r.target == target || !hasTimeToCompile(ctx, compileTime) {
		return
	}
	if l.compile(ctx, target) != nil && ctx.Err() == nil {
		// The tiles go on serving, and this is not tried again.
		l.compiled.Store(&rounds{target: target, more: l.tiled.more, step: l.tiled.step})
	}
}

func (l *loop) compile(ctx context.Context, target *vector.Target) (err error) {
	r := &rounds{target: target}
	if l.Nests() || !cost.WorthOneLoop(l.weight) {
		if r.more, err = newFusedPlan(ctx, l.More, l.library, variant{target: target}); err == nil {
			r.step, err = newFusedPlan(ctx, l.Step, l.library, variant{target: target})
		}
	} else {
		k, ports := l.RoundsKernel("rounds")
		r.ports, r.most = ports, cost.UninterruptedRounds(k)
		r.kernel, err = newNativeCall(k, target)
	}
	if err == nil {
		l.compiled.Store(r)
	}
	return err
}

// loop plans one in tiles.
func (p *planner) loop(n *formula.Node) {
	var results []int
	var places []place
	for i, r := range p.graph.Results(n) {
		if p.values[r.ID].uses > 0 {
			results, places = append(results, i), append(places, p.allocate(r))
		}
	}
	for _, a := range n.Args {
		places = append(places, p.values[a.ID].place)
		p.use(a)
	}
	p.addLoop(p.graph, n, p.library, results, places)
}

// addLoopGroup plans a group whose one step is a loop.
func (f *fuser) addLoopGroup(ctx context.Context, g formula.Group) error {
	n := g.Nodes[slices.IndexFunc(g.Nodes, func(n *formula.Node) bool { return n.Loop != nil })]
	var results []int
	var places []place
	for _, o := range g.Outputs {
		results, places = append(results, o.ID-n.ID), append(places, f.placeOf[o.Port])
	}
	for _, a := range n.Args {
		if a.Kind == formula.Constant {
			places = append(places, f.addConstant(a))
		} else {
			places = append(places, f.placeOf[a.Port])
		}
	}
	return f.addLoop(g.Graph, n, f.library, results, places).compile(ctx, f.target)
}
