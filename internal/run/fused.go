package run

import (
	"context"
	"fmt"
	"slices"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// A fuser makes the plan whose steps are native kernels, one for each group of a graph.
type fuser struct {
	*plan
	variant
	graph   *formula.Graph
	library kernel.Library // for its folds
	groups  []formula.Group
	placeOf map[int]place // by port of the groups
	// prefetches has, for each group, the ports whose next tile it asks for.
	prefetches [][]int
	// foldsColumnInput says that a lone fold or scan, which takes all the rows of a tile, reads a value for each column.
	foldsColumnInput bool
}

// newFusedPlan returns nil if whole rows of the variant's length would not fit the cache.
// It looks at ctx before it compiles each kernel.
func newFusedPlan(ctx context.Context, g *formula.Graph, library kernel.Library, v variant) (*plan, error) {
	if v.columns > 0 {
		g = g.WithNarrowIndexes()
	}
	f := &fuser{
		plan: &plan{widest: 1, rowsPerStep: 1}, variant: v,
		graph: g, library: library, groups: g.Groups(v.columns > 0), placeOf: map[int]place{},
	}
	outputs := f.addPorts()
	temporaries := f.elementSlots() * f.widest // bytes for each element
	if v.columns*temporaries > cost.SecondCache {
		return nil, nil
	}
	f.tile = cost.FusedTile(len(f.groups), temporaries, f.streamed, f.streaming)
	f.findPortsInPlace()
	f.sharePrefetches()
	for i, group := range f.groups {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var err error
		if guard := group.Guard; guard != nil {
			f.guarded(f.placeOf[guard.Port], library, guard.Sum, func() { err = f.addGroup(ctx, i, group) })
		} else {
			err = f.addGroup(ctx, i, group)
		}
		if err != nil {
			return nil, err
		}
	}
	f.setTile(f.tile)
	if f.repeatedRows > 0 || f.foldsColumnInput {
		f.repeatColumnInputs()
	}
	f.trees = max(f.trees, len(f.folds))
	f.linkPorts(g, outputs)
	f.fusedFor = v
	f.addOverheads()
	return f.plan, nil
}

// addPorts finds a place for every port of the groups, and returns how many outputs the plan has.
func (f *fuser) addPorts() (outputs int) {
	g := f.graph
	for _, o := range g.Outputs {
		if g.Part && o.Kind == formula.Reduce { // which goes to a tree, and not to its port
			f.folds, f.results = append(f.folds, f.library.Find(o.Instance.Name).Fold), append(f.results, o.Port)
			continue
		}
		f.placeOf[o.Port] = f.addPort(g, o.Port)
		outputs++
	}
	for _, n := range g.Nodes {
		if f.widest = max(f.widest, n.Elem.Size()); n.Kind == formula.Read {
			f.placeOf[n.Port] = f.addPort(g, n.Port)
		}
	}
	for port := len(g.Ports); port < len(f.groups[0].Ports); port++ {
		f.placeOf[port] = f.newSlot()
	}
	return outputs
}

func (f *fuser) newSlot() place {
	f.slots++
	return place{inSlot, f.slots - 1}
}

// elementSlots returns how many temporaries have a value for each element.
func (f *fuser) elementSlots() (count int) {
	for _, p := range f.groups[0].Ports[len(f.graph.Ports):] {
		if p.Shape == formula.PerElement {
			count++
		}
	}
	return count
}

// sharePrefetches hands each array to a group, so that memory is as busy during a costly one as during any other.
func (f *fuser) sharePrefetches() {
	f.prefetches = make([][]int, len(f.groups))
	load, weights := make([]int, len(f.groups)), make([]int, len(f.groups))
	for i, g := range f.groups {
		if g.Shape == formula.PerElement && !f.isLoneFold(g) && !f.isLoneScan(g) && !g.HasLoop() && !g.Sequence && g.Guard == nil {
			weights[i] = g.Weight().Operations + len(g.Used())
		}
	}
	for _, p := range f.ports {
		if !f.streaming || p.shape != formula.PerElement || p.position || f.pastCache && f.graph.Ports[p.index].Output {
			continue
		}
		best := -1
		for i, g := range f.groups {
			canAsk := weights[i] > 0 && (g.AlongRows || !f.inPlace.has(p.index))
			if canAsk && (best < 0 || (load[i]+p.size)*weights[best] < (load[best]+p.size)*weights[i]) {
				best = i
			}
		}
		if best >= 0 {
			f.prefetches[best], load[best] = append(f.prefetches[best], p.index), load[best]+p.size
		}
	}
}

// isLoneFold reports whether a group is a reduction that the kernels of package reduce compute.
func (f *fuser) isLoneFold(g formula.Group) bool { return f.columns == 0 && g.Reduces() }

func (f *fuser) addGroup(ctx context.Context, index int, g formula.Group) error {
	if g.HasLoop() {
		return f.addLoopGroup(ctx, g)
	}
	if f.isLoneFold(g) {
		f.addLoneFold(g)
		return nil
	}
	if f.isLoneScan(g) {
		f.addLoneScan(g)
		return nil
	}
	if g.Sequence {
		f.addLoneSequence(g)
		return nil
	}
	fusion := formula.Fusion{Name: fmt.Sprint("group", index), Columns: f.columns, SlowBlends: f.target.SlowBlends}
	k, ports := f.kernelOf(index, fusion)
	call, err := newNativeCall(k, f.target)
	if err != nil {
		return err
	}
	if k.Has(ir.OpRare) {
		call.tolerant = &tolerantKernel{kernel: func() *ir.Kernel { return f.tolerantKernelOf(index, fusion, k) }}
	}

	s, operands := step{action: callNative, shape: g.Shape, native: call}, make([]place, len(ports))
	for i, port := range ports {
		operands[i], call.sources = f.placeOf[port], append(call.sources, source{g.Ports[port].Shape, g.Ports[port].Elem.Size()})
		if call.layout.Packed && k.Params[i].Extent == ir.EachColumn {
			f.repeatedRows = max(f.repeatedRows, call.layout.Rows)
		}
	}
	if g.AlongRows && k.Columns == 0 {
		s.action = callNativeByRow
	}
	if g.Shape == formula.PerRow {
		f.rowCost += cost.Nanoseconds(g.Weight(), f.widest)
	} else {
		f.cost += cost.Nanoseconds(g.Weight(), f.widest)
	}
	f.rowsPerStep = max(f.rowsPerStep, call.layout.Rows)
	return f.addFolding(s, k, operands)
}

// kernelOf returns the kernel of a group, with what it does for the traffic to memory.
func (f *fuser) kernelOf(index int, fusion formula.Fusion) (k *ir.Kernel, ports []int) {
	g := f.groups[index]
	k, ports = g.Kernel(fusion, f.prefetches[index])
	elementsAhead := max(f.tile, f.columns)
	for i, port := range ports {
		p := &k.Params[i]
		if slices.Contains(f.prefetches[index], port) {
			p.Prefetch = cost.FusedPrefetchDistance(len(f.groups), elementsAhead*p.Elem.Size())
		}
		if f.inPlace.has(port) {
			p.Gap, p.Prefetch = f.inPlace.gap, cost.RowsAhead(p.Prefetch, f.columns*p.Elem.Size())*(f.columns+f.inPlace.gap)*p.Elem.Size()
		}
		p.Streams = f.pastCache && p.Output && g.Ports[port].Output && g.Ports[port].Shape == formula.PerElement
	}
	return k, ports
}

// addFolding adds a step. Where that leaves partial results of a fold, it adds those that reduce them in turn.
func (f *fuser) addFolding(s step, k *ir.Kernel, operands []place) error {
	results, partials := slices.Clone(operands), s.native.layout.Partials
	for i, p := range k.Outputs() {
		if p.Fold != nil && partials > 1 {
			operands[i] = f.newSlot()
		}
	}
	f.addStep(s, operands...)
	for i, p := range k.Outputs() {
		if p.Fold == nil || partials == 1 {
			continue
		}
		next := ir.Trace(k.Name+"fold", ir.Variant{}, func(c *ir.Call) { c.Store(p, c.Load(ir.Param{Name: "partials", Elem: p.Elem})) })
		next.Columns = partials
		call, err := newNativeCall(next, f.target)
		if err == nil {
			err = f.addFolding(step{action: callNative, shape: formula.PerRow, native: call}, next, []place{results[i], operands[i]})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *fuser) addLoneFold(g formula.Group) {
	n := g.Outputs[0].Node
	from := f.placeOf[n.Args[0].Port]
	f.cost, f.trees = f.cost+cost.Nanoseconds(cost.Fold, n.Elem.Size()), 1
	for _, o := range g.Outputs {
		if f.graph.Part {
			tree := slices.Index(f.results, o.Port)
			f.addStep(step{action: foldPart, shape: formula.PerElement, fold: f.folds[tree], tree: tree}, from)
		} else {
			f.foldsColumnInput = f.foldsColumnInput || g.Ports[n.Args[0].Port].Shape == formula.PerColumn
			f.addStep(step{action: foldRows, shape: formula.PerElement, fold: f.library.Find(n.Instance.Name).Fold}, f.placeOf[o.Port], from)
		}
	}
}
