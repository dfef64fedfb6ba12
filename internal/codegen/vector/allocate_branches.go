package vector

import (
	"cmp"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// Where two paths meet, after a rare path or at the head of a loop, the allocator's state on the
// first path is kept, and the second path ends with the moves that bring that state about again.
// The results of a rare path and the variables of a loop are "variables" here: each has a register
// or a slot, which the two paths fill with different values.

// rare lists a rare path, out of line.
func (a *allocator) rare(s step) {
	cond, taken, skipped := s.Branch()
	a.machine.Test(a.fetch(cond))

	// A skipped value that only the body still needs hands its register on to the result.
	var results, values []*ir.Node
	heirs := map[*ir.Node]*ir.Node{}
	for i, v := range skipped {
		diesInRegister := !a.neededFrom(v, s.end+1) && slices.Contains(a.holds, v) && !IsConstant(v)
		if diesInRegister && heirs[v] == nil && a.hasRoom(v) {
			heirs[v], a.locked = s.Results[i], append(a.locked, a.find(v))
		} else {
			results, values = append(results, s.Results[i]), append(values, v)
		}
	}
	a.declare(results, values, s.end, func(v *ir.Node) bool { return heirs[v] != nil })
	join := a.clone()
	for i, n := range join.holds {
		join.holds[i] = cmp.Or(heirs[n], n)
		if j := slices.Index(s.Results, join.holds[i]); j >= 0 {
			a.wanted[taken[j]] = a.register(i)
		}
	}

	body := func() {
		a.forget(func(n *ir.Node) bool { return slices.Contains(s.Results, n) })
		a.release()
		a.run(s.body)
		a.now = s.end
		// A constant that the body has displaced is loaded when it is next needed.
		for i, n := range join.holds {
			if n != nil && IsConstant(n) && a.holds[i] != n {
				join.holds[i] = nil
			}
		}
		a.restore(join, s.Results, taken)
	}
	// A rare lane also keeps the general loop going for a while, as more such lanes are likely.
	// A kernel on rows has no such loop.
	streaks := a.schedule.kernel.Columns == 0
	if cheaperThanJump(s.body) {
		if streaks {
			a.machine.SetIfAny(Streak, a.streak())
		}
		body()
		return
	}
	start, after := a.newLabel("rare"), a.newLabel("usual")
	a.machine.JumpIfAny(start)
	a.machine.OutOfLine(func() {
		a.machine.Label(start)
		if streaks {
			a.machine.Set(Streak, a.streak())
		} else if a.convention == Native {
			a.machine.AddToArgument(len(a.compiler.kernel.Params)+1, mostInterleaved)
		}
		body()
		a.machine.Jump(after)
	})
	a.machine.Label(after)
}

// cheaperThanJump reports whether a rare path costs less to run for every vector than to jump to.
func cheaperThanJump(body []step) bool {
	return len(body) == 1 && body[0].Op == ir.OpSelect && len(body[0].Tied) == 0
}

func (a *allocator) loop(s step) {
	again, vars, first, next := s.Loop()
	a.declare(vars, first, s.end, func(*ir.Node) bool { return false })
	a.forget(func(n *ir.Node) bool { return IsConstant(n) || !a.neededFrom(n, a.now+1) && !slices.Contains(vars, n) })
	head, start := a.clone(), a.newLabel("repeat")
	for i, n := range head.holds {
		if j := slices.Index(vars, n); j >= 0 {
			a.wanted[next[j]] = a.register(i)
		}
	}
	a.machine.Label(start)
	a.release()
	a.run(s.body)
	a.now = s.end
	a.machine.Test(a.fetch(again))
	a.restore(head, vars, next)
	a.machine.JumpIfAny(start)

	// The results are where the variables are.
	for i, v := range vars {
		if r := slices.Index(head.holds, v); r >= 0 {
			a.holds[r] = s.Results[i]
		} else {
			a.saved[a.slotOf[v.ID]-1] = s.Results[i]
			a.give(a.slotOf[v.ID]-1, s.Results[i])
		}
	}
	a.release()
}

// hasRoom reports whether a variable like v can have a register, with enough left unlocked for moves.
func (a *allocator) hasRoom(v *ir.Node) bool {
	const spare = 2
	unlocked := 0
	for i := range a.holds {
		if r := a.register(i); r.Mask == a.target.inMask(v) && !slices.Contains(a.locked, r) {
			unlocked++
		}
	}
	return unlocked > spare
}

// declare gives each variable a register of its own, or else a slot that it keeps until the given
// position, and puts its value there. It takes over the register of no value that is kept.
func (a *allocator) declare(variables, values []*ir.Node, until int, kept func(*ir.Node) bool) {
	for i, v := range values {
		before := len(a.locked)
		if !a.hasRoom(v) {
			a.save(variables[i], a.fetch(v))
			slot := &a.slots[a.slotOf[variables[i].ID]-1]
			slot.until, a.locked = max(slot.until, until), a.locked[:before]
			continue
		}
		var r Place
		if kept(v) || slices.Contains(values[i+1:], v) {
			r = a.take(a.target.inMask(v))
			a.machine.Move(r, a.find(v))
		} else {
			r = a.overwritable(v)
		}
		*a.holder(r), a.locked = variables[i], append(a.locked[:before], r)
	}
}

// restore brings about the state want, with the variables set to the values.
func (a *allocator) restore(want state, variables, values []*ir.Node) {
	for i, v := range variables {
		if !slices.Contains(want.holds, v) {
			a.locked = a.locked[:0]
			a.save(v, a.fetch(values[i]))
		}
	}
	sources := make([]*ir.Node, len(want.holds))
	for i, n := range want.holds {
		if j := slices.Index(variables, n); j >= 0 {
			sources[i] = values[j]
		} else if n != nil && a.neededFrom(n, a.now) {
			sources[i] = n
		}
	}
	a.fillRegisters(sources)
	a.state = want.clone()
	a.release()
}

// fillRegisters moves each source that is not nil into the register of its position.
// It takes first the moves that destroy nothing, and breaks a cycle by a spill.
func (a *allocator) fillRegisters(sources []*ir.Node) {
	pending := func(i int) bool { return sources[i] != nil && a.holds[i] != sources[i] }
	// blocked reports whether register i holds the only copy of a value that another still wants.
	blocked := func(i int) bool {
		for j, n := range sources {
			if pending(j) && n == a.holds[i] && !a.inMemory(n) {
				return true
			}
		}
		return false
	}
	for {
		chosen := -1
		for i := range sources {
			if pending(i) && (chosen < 0 || !blocked(i)) {
				chosen = i
			}
		}
		if chosen < 0 {
			return
		}
		r := a.register(chosen)
		if blocked(chosen) {
			a.evict(r)
		}
		a.machine.Move(r, a.find(sources[chosen]))
		a.holds[chosen] = sources[chosen]
	}
}
