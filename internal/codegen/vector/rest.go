package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// The rest loop takes what is too short for a block, which may be the whole slice. Like the block loop it has no
// rare path and keeps its constants in registers, but it takes one vector a step. A masked load would delay the whole
// chain, so the last vector overlaps the one before. It is loaded before that one is stored, as the call may be in place.
// Only a rest that is shorter than a vector is masked.
//
// While the loop runs, Streak is how many elements of the vector are new. It exceeds the lanes if the vector is masked.

// The labels of the rest loop.
const (
	restLabel    = "rest"    // before it
	vectorLabel  = "vector"  // its first instruction
	lastLabel    = "last"    // the stores of its last vector
	fewLabel     = "few"     // the masked loads
	fewDoneLabel = "fewDone" // the masked stores
	unusualLabel = "unusual" // where it leaves for the general loop
)

// hasRestLoop reports whether the kernel gets one. Native code does not: it is given whole tiles, and must compile quickly.
func (c *compiler) hasRestLoop() bool {
	const mostSlices = 5 // so that the registers can hold two steps' inputs
	_, can := c.machine.(OverlappingMachine)
	arrays := c.kernel.Slices()
	return can && c.convention == Assembly && len(arrays) <= mostSlices && cost.WorthRestLoop(c.kernel.Ordinary()) &&
		!slices.ContainsFunc(arrays, func(p ir.Param) bool { return p.Elem.Parts() > 1 }) &&
		!slices.ContainsFunc(c.kernel.Live(), func(n *ir.Node) bool { return isAccess(n) && n.Size < n.Width.Bytes() })
}

// hasGeneralLoop reports whether anything is left for that loop to do.
func (c *compiler) hasGeneralLoop() bool { return c.kernel.Has(ir.OpRare) || !c.hasRestLoop() }

func isAccess(n *ir.Node) bool { return n.Op == ir.OpLoad || n.Op == ir.OpStore }

// A rest is the body of the rest loop. Its schedule has the parts in this order, but for the masked ones.
type rest struct {
	*schedule
	loads, work, nextLoads, stores []step
	maskedLoads, maskedStores      []step
}

// loadAhead is the pass that ends a step with the loads of the next, just before its stores. The body's accesses are masked.
func (c *compiler) loadAhead(body *schedule) (r rest) {
	g := body.kernel.Graph
	for _, s := range body.steps {
		if !isAccess(s.Node) {
			r.work = append(r.work, s)
			continue
		}
		whole := step{Node: s.Node, Selection: c.machine.Select(s.Node, Context{})}
		if s.Op == ir.OpStore {
			r.stores, r.maskedStores = append(r.stores, whole), append(r.maskedStores, s)
			continue
		}
		r.loads, r.maskedLoads = append(r.loads, whole), append(r.maskedLoads, s)
		r.nextLoads = append(r.nextLoads, step{Node: g.Repeat(s.Node), Selection: whole.Selection})
	}
	end := step{Node: g.Add(ir.Attrs{Op: opAgain}), Selection: Selection{Uses: nodesOf(r.nextLoads)}}
	r.schedule = newSchedule(body.kernel, slices.Concat(r.loads, r.work, r.nextLoads, r.stores, []step{end}), "load-ahead")

	numbered := r.steps
	for _, part := range []*[]step{&r.loads, &r.work, &r.nextLoads, &r.stores} {
		*part, numbered = numbered[:len(*part)], numbered[len(*part):]
	}
	for i, s := range r.loads {
		r.maskedLoads[i].start = s.start
	}
	for i, s := range r.stores {
		r.maskedStores[i].start = s.start
	}
	return r
}

func nodesOf(steps []step) (nodes []*ir.Node) {
	for _, s := range steps {
		nodes = append(nodes, s.Node)
	}
	return nodes
}

// restLoop lists the loop, which goes on to the general loop only with a vector that is not ordinary.
func (c *compiler) restLoop() {
	m := c.machine.(OverlappingMachine)
	r := c.loadAhead(reorder(c.body(c.kernel.Ordinary(), "rest", c.lanes, true), c.target))
	inputs, nextInputs := nodesOf(r.loads), nodesOf(r.nextLoads)

	m.Label(restLabel)
	m.JumpIf(Count, Below, 1, doneLabel)
	a := c.newAllocator(r.schedule, r.constants())
	a.exit = unusualLabel
	m.JumpIf(Count, Below, c.lanes, fewLabel)
	few := a.fork()
	m.Set(Streak, c.lanes)
	a.run(r.loads)
	head := a.clone()
	for i, n := range inputs {
		a.wanted[n], a.wanted[nextInputs[i]] = a.find(n), a.find(n)
	}
	m.OutOfLine(func() {
		m.Label(fewLabel)
		m.Set(Streak, c.lanes+1)
		if masking, ok := m.(MaskingMachine); ok {
			masking.LimitLanes(true)
		}
		few.run(r.maskedLoads)
		few.restore(head, inputs, inputs)
		m.Jump(vectorLabel)
	})

	m.Label(vectorLabel)
	a.run(r.work)
	m.Offset(Count, Count, -c.lanes)
	m.JumpIf(Count, Below, 1, lastLabel)
	last, fewDone := a.fork(), a.fork()
	m.SetLeast(Streak, Count, c.lanes)
	c.skip(Streak, 1, func(p ir.Param) bool { return !p.Output })
	a.run(r.nextLoads)
	a.run(r.stores)
	c.skip(Streak, 1, func(p ir.Param) bool { return p.Output })
	a.restore(head, inputs, nextInputs)
	m.Jump(vectorLabel)

	m.Label(lastLabel)
	m.JumpIf(Streak, AtLeast, c.lanes+1, fewDoneLabel)
	last.run(r.stores)
	m.Return()
	m.Label(fewDoneLabel)
	m.Offset(Count, Count, c.lanes)
	fewDone.run(r.maskedStores)
	if !c.hasGeneralLoop() {
		return
	}
	m.Return()

	// The elements that overlap have been stored.
	m.Label(unusualLabel)
	m.JumpIf(Streak, AtLeast, c.lanes, singlesLabel)
	m.Offset(Streak, Streak, -c.lanes)
	c.skip(Streak, -1, func(ir.Param) bool { return true })
}

// skip moves the pointers of some slices by a number of elements, forwards or backwards.
func (c *compiler) skip(elements Scalar, sign int, which func(ir.Param) bool) {
	for i, p := range c.kernel.Slices() {
		if which(p) {
			c.machine.(OverlappingMachine).AddTimes(Pointer(i), elements, sign*p.Elem.Size())
		}
	}
}
