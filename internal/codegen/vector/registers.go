package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// An allocator keeps track of where each value is, as it goes through a schedule once. When registers
// run out, it evicts the value whose next use is farthest; a constant is simply loaded again.
type allocator struct {
	*compiler
	*schedule
	state
	exit   string             // the label that an exit jumps to
	now    int                // the position of the current step
	pinned map[*ir.Node]Place // the constants that keep a register of their own
	wanted map[*ir.Node]Place // where values had best be computed, to save a move
	locked []Place            // the registers that the current step has claimed

	slots  []slot
	slotOf []int // by ID: one more than the number of the spill slot that the value was last given
}

// A slot is room in the frame for one vector. It has one owner on all paths through the schedule.
type slot struct {
	owner *ir.Node
	until int // the last position at which the owner needs it
}

// state is the part of the allocator that the paths which meet at a label must agree on.
type state struct {
	holds []*ir.Node // by register: the vectors, then the masks
	saved []*ir.Node // by slot: the value that has been stored there
}

func (s state) clone() state { return state{slices.Clone(s.holds), slices.Clone(s.saved)} }

// newAllocator pins the first of the constants in the last registers, as far as the schedule leaves those free.
func (c *compiler) newAllocator(s *schedule, constants []*ir.Node) *allocator {
	const spare = 2         // for operands that are loaded on the way
	const leastUnpinned = 7 // however few values the schedule has
	free := c.target.Vectors - max(s.pressure(c.target).Vectors+spare, leastUnpinned)
	constants = constants[:max(0, min(len(constants), free))]
	a := &allocator{compiler: c, schedule: s, exit: leaveLabel, slotOf: make([]int, len(s.usedAt))}
	a.pinned, a.wanted = map[*ir.Node]Place{}, map[*ir.Node]Place{}
	a.holds = make([]*ir.Node, c.target.Vectors-len(constants)+c.target.Masks)
	for i, n := range constants {
		a.pinned[n] = Place{Index: c.target.Vectors - 1 - i}
		c.machine.Move(a.pinned[n], a.home(n))
	}
	return a
}

// fork returns a copy for a path that never joins this one again.
func (a *allocator) fork() *allocator {
	b := *a
	b.state, b.slots, b.slotOf = a.clone(), slices.Clone(a.slots), slices.Clone(a.slotOf)
	return &b
}

func (a *allocator) firstMask() int { return len(a.holds) - a.target.Masks }

// register returns the place of entry i of holds.
func (a *allocator) register(i int) Place {
	if i >= a.firstMask() {
		return Place{Index: i - a.firstMask(), Mask: true}
	}
	return Place{Index: i}
}

// holder is the inverse of [allocator.register].
func (a *allocator) holder(r Place) **ir.Node {
	if r.Mask {
		return &a.holds[a.firstMask()+r.Index]
	}
	return &a.holds[r.Index]
}

// neededFrom reports whether n is used at the given position or later.
func (a *allocator) neededFrom(n *ir.Node, position int) bool {
	uses := a.usedAt[n.ID]
	return len(uses) > 0 && uses[len(uses)-1] >= position
}

// find returns the register that holds n, or else its place in memory.
func (a *allocator) find(n *ir.Node) Place {
	if i := slices.Index(a.holds, n); i >= 0 {
		return a.register(i)
	}
	if r, ok := a.pinned[n]; ok {
		return r
	}
	if !a.inMemory(n) {
		panic("vector: " + a.schedule.kernel.Name + " has lost " + n.String())
	}
	return a.home(n)
}

// inMemory reports whether n can be loaded from the pool or from its slot.
func (a *allocator) inMemory(n *ir.Node) bool {
	slot := a.slotOf[n.ID] - 1
	return IsConstant(n) || 0 <= slot && slot < len(a.saved) && a.saved[slot] == n
}

// home returns the place of n in memory, and gives it a slot if it needs one.
func (a *allocator) home(n *ir.Node) Place {
	if IsConstant(n) {
		return Place{Where: InPool, Constant: n}
	}
	if a.slotOf[n.ID] == 0 || a.slots[a.slotOf[n.ID]-1].owner != n {
		free := slices.IndexFunc(a.slots, func(s slot) bool { return s.until < a.now })
		if free < 0 {
			free, a.slots = len(a.slots), append(a.slots, slot{})
		}
		a.give(free, n)
	}
	// In a pipelined block, each slot is followed by its counterparts in the other banks.
	stride := a.target.Bytes
	if a.cuts != nil {
		stride *= a.banks()
	}
	offset := a.spillArea + (a.slotOf[n.ID]-1)*stride
	a.frame.Size = max(a.frame.Size, offset+a.target.Bytes)
	return Place{Where: InFrame, Index: offset, Mask: a.target.inMask(n)}
}

// give makes n the owner of slot i, until its last use.
func (a *allocator) give(i int, n *ir.Node) {
	a.slots[i], a.slotOf[n.ID] = slot{owner: n, until: a.now}, i+1
	if uses := a.usedAt[n.ID]; len(uses) > 0 {
		a.slots[i].until = uses[len(uses)-1]
	}
}

// save stores a register to the slot of n.
func (a *allocator) save(n *ir.Node, from Place) {
	a.machine.Move(a.home(n), from)
	a.saved = append(a.saved, make([]*ir.Node, len(a.slots)-len(a.saved))...)
	a.saved[a.slotOf[n.ID]-1] = n
}

// dies reports whether the current step may have the register of n.
func (a *allocator) dies(n *ir.Node) bool {
	return !a.neededFrom(n, a.now+1) && slices.Contains(a.holds, n)
}

// evict empties a register, and saves its value if that is still needed.
func (a *allocator) evict(r Place) {
	if n := *a.holder(r); n != nil && !a.inMemory(n) && a.neededFrom(n, a.now) {
		a.save(n, r)
	}
	*a.holder(r) = nil
}

// take locks and returns an empty register, for a mask or else for a vector.
func (a *allocator) take(mask bool) Place {
	var best Place
	bestScore := -1
	for i, n := range a.holds {
		r := a.register(i)
		if r.Mask != mask || slices.Contains(a.locked, r) {
			continue
		}
		if n == nil || !a.neededFrom(n, a.now) {
			best, bestScore = r, 0
			break
		}
		score := a.nextUse(n, a.now-1) - a.now
		if a.inMemory(n) {
			score *= 3 // it can be dropped without a store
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
	a.locked = append(a.locked, from)
	if a.dies(n) {
		return from
	}
	r := a.take(from.Mask)
	a.machine.Move(r, from)
	return r
}

// release unlocks all registers, and empties those whose values are no longer needed.
func (a *allocator) release() {
	a.locked = a.locked[:0]
	for i, n := range a.holds {
		if n != nil && !a.neededFrom(n, a.now+1) {
			a.holds[i] = nil
		}
	}
}

// forget empties the registers of some values, without saving them.
func (a *allocator) forget(which func(*ir.Node) bool) {
	for i, n := range a.holds {
		if n != nil && which(n) {
			a.holds[i] = nil
		}
	}
}
