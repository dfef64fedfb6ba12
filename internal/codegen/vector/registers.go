package vector

import (
	"maps"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// An allocator keeps track of where each value is, as it goes through a program. When registers
// run out, it evicts the value whose next use is farthest; a constant is just loaded again.
type allocator struct {
	*compiler
	*program
	state
	now    int
	pinned map[*ir.Node]Place // constants that keep a register of their own
	wanted map[*ir.Node]Place // where values had best be computed, to save a move
	locked []Place            // the registers of the current instruction
	slots  []*ir.Node         // who owns each spill slot
}

// state is the part of the allocator that branches must agree on.
type state struct {
	holds   []*ir.Node // by register: the vectors, then the masks
	spilled map[*ir.Node]bool
}

func (s state) clone() state { return state{slices.Clone(s.holds), maps.Clone(s.spilled)} }

// newAllocator loads constants into the last registers, as far as the program leaves those free.
func (c *compiler) newAllocator(p *program, pinned []*ir.Node) *allocator {
	const spare, leastUnpinned = 2, 7 // for operands that are loaded on the way
	vectors, _ := p.pressure(c.target)
	pinned = pinned[:max(0, min(len(pinned), c.target.Vectors-max(vectors+spare, leastUnpinned)))]
	a := &allocator{compiler: c, program: p, pinned: map[*ir.Node]Place{}, wanted: map[*ir.Node]Place{}}
	a.state = state{make([]*ir.Node, c.target.Vectors-len(pinned)+c.target.Masks), map[*ir.Node]bool{}}
	for i, n := range pinned {
		a.pinned[n] = Place{Index: c.target.Vectors - 1 - i}
		c.machine.Move(a.pinned[n], a.home(n))
	}
	return a
}

func (a *allocator) firstMask() int { return len(a.holds) - a.target.Masks }

func (a *allocator) register(i int) Place {
	if i >= a.firstMask() {
		return Place{Index: i - a.firstMask(), Mask: true}
	}
	return Place{Index: i}
}

func (a *allocator) holder(r Place) **ir.Node {
	if r.Mask {
		return &a.holds[a.firstMask()+r.Index]
	}
	return &a.holds[r.Index]
}

// find returns the register that holds n, or else its place in memory.
func (a *allocator) find(n *ir.Node) Place {
	if r, ok := a.pinned[n]; ok {
		return r
	}
	if i := slices.Index(a.holds, n); i >= 0 {
		return a.register(i)
	}
	return a.home(n)
}

// home returns the place of n in memory.
func (a *allocator) home(n *ir.Node) Place {
	if IsConstant(n) {
		return Place{Where: InPool, Constant: n}
	}
	slot := slices.Index(a.slots, n)
	if slot < 0 {
		slot = slices.IndexFunc(a.slots, func(owner *ir.Node) bool { return a.nextUse(owner, a.now-1) == 0 })
	}
	if slot < 0 {
		slot, a.slots = len(a.slots), append(a.slots, nil)
	}
	a.slots[slot] = n
	stride := a.target.Bytes
	if a.cuts != nil {
		stride *= a.banks()
	}
	offset := a.spillArea + slot*stride
	a.frame.Size = max(a.frame.Size, offset+a.target.Bytes)
	return Place{Where: InFrame, Index: offset, Mask: a.target.inMask(n)}
}

// dies reports whether the current instruction may have the register of n.
func (a *allocator) dies(n *ir.Node) bool {
	return a.nextUse(n, a.now) == 0 && slices.Contains(a.holds, n)
}

// evict empties a register, and saves its value if that is needed from now on.
func (a *allocator) evict(r Place) {
	n := *a.holder(r)
	if n != nil && !IsConstant(n) && !a.spilled[n] && a.nextUse(n, a.now-1) != 0 {
		a.machine.Move(a.home(n), r)
		a.spilled[n] = true
	}
	*a.holder(r) = nil
}

// take locks and returns an empty register.
func (a *allocator) take(mask bool) Place {
	var best Place
	bestScore := -1
	for i, n := range a.holds {
		r := a.register(i)
		if r.Mask != mask || slices.Contains(a.locked, r) {
			continue
		}
		score := 4 * a.size
		if n != nil {
			score = a.nextUse(n, a.now-1) - a.now
			if IsConstant(n) || a.spilled[n] {
				score *= 3
			}
		}
		if score > bestScore {
			best, bestScore = r, score
		}
	}
	if bestScore < 0 {
		panic("vector: an instruction needs more registers than there are")
	}
	a.evict(best)
	a.locked = append(a.locked, best)
	return best
}

// fetch locks and returns a register that holds n.
func (a *allocator) fetch(n *ir.Node) Place {
	from := a.find(n)
	if from.Where == InRegister {
		a.locked = append(a.locked, from)
		return from
	}
	r := a.take(from.Mask)
	a.machine.Move(r, from)
	*a.holder(r) = n
	return r
}

// overwritable locks and returns a register with the value of n that may be destroyed.
func (a *allocator) overwritable(n *ir.Node) Place {
	from := a.find(n)
	if a.dies(n) {
		a.locked = append(a.locked, from)
		return from
	}
	a.locked = append(a.locked, from)
	r := a.take(from.Mask)
	a.machine.Move(r, from)
	return r
}

// release unlocks all registers, and empties those whose values are no longer needed.
func (a *allocator) release() {
	a.locked = a.locked[:0]
	for i, n := range a.holds {
		if n != nil && a.nextUse(n, a.now) == 0 {
			a.holds[i] = nil
		}
	}
}

// worthRegister reports whether a value in memory is needed again soon, with room to keep it.
func (a *allocator) worthRegister(n *ir.Node) bool {
	const soon, spare = 8, 2
	empty := 0
	for _, held := range a.holds[:a.firstMask()] {
		if held == nil {
			empty++
		}
	}
	next := a.nextUse(n, a.now)
	return next != 0 && next-a.now <= soon && empty > spare
}

// cheapestTie picks the use to overwrite: one that dies, or else one that must be loaded anyway.
func (a *allocator) cheapestTie(inst Inst) int {
	for _, i := range inst.Tied {
		if a.dies(inst.Uses[i]) {
			return i
		}
	}
	for _, i := range inst.Tied {
		if a.find(inst.Uses[i]).Where != InRegister {
			return i
		}
	}
	if len(inst.Tied) > 0 {
		return inst.Tied[0]
	}
	return -1
}

func (a *allocator) instruction(s step) {
	inst := s.inst
	o := Operands{Uses: make([]Place, len(inst.Uses)), Tied: a.cheapestTie(inst)}
	for _, u := range inst.Uses {
		a.locked = append(a.locked, a.find(u))
	}
	memoryFree := true
	for i, u := range inst.Uses {
		switch place := a.find(u); {
		case i == o.Tied:
		case inst.Spilled:
			if !a.spilled[u] {
				a.machine.Move(a.home(u), a.fetch(u))
			}
			o.Uses[i], a.spilled[u] = a.home(u), true
			a.forget(func(n *ir.Node) bool { return n == u })
		case place.Where != InRegister && memoryFree && slices.Contains(inst.Memory, i) && !a.worthRegister(u):
			o.Uses[i], memoryFree = place, false
		default:
			o.Uses[i] = a.fetch(u)
		}
	}
	for range inst.Temps {
		o.Temps = append(o.Temps, a.take(false))
	}
	switch {
	case o.Tied >= 0:
		o.Def = a.overwritable(inst.Uses[o.Tied])
		o.Uses[o.Tied] = o.Def
	case s.Kind != ir.KindNone:
		if !inst.EarlyClobber {
			a.release()
			a.locked = append(a.locked, o.Temps...)
		}
		if r, ok := a.wanted[s.Node]; ok && *a.holder(r) == nil && !slices.Contains(a.locked, r) {
			o.Def = r
		} else {
			o.Def = a.take(a.target.inMask(s.Node))
		}
	}
	inst.Emit(o)
	if s.Kind != ir.KindNone {
		*a.holder(o.Def) = s.Node
	}
	a.release()
}
