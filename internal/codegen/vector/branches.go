package vector

import (
	"cmp"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// run writes the code of steps.
func (a *allocator) run(steps []step) {
	for _, s := range steps {
		a.now = s.start
		switch s.Op {
		case ir.OpExit:
			a.machine.Test(a.fetch(s.Args[0]))
			a.machine.JumpIfAny(leave)
			a.release()
		case opStage:
			for i := range a.holds {
				a.evict(a.register(i))
			}
			a.enterStage(int(s.Imm))
		case ir.OpRare:
			a.rare(s)
		case ir.OpLoop:
			a.loop(s)
		default:
			a.instruction(s)
		}
	}
}

func (a *allocator) rare(s step) {
	cond, taken, skipped := s.Branch()
	a.machine.Test(a.fetch(cond))
	results := a.resultsOf(s, len(taken))
	// A usual value that only the body still needs hands its register to the result.
	var copies, originals []*ir.Node
	heirs := map[*ir.Node]*ir.Node{}
	for i, v := range skipped {
		if a.nextUse(v, s.end) == 0 && slices.Contains(a.holds, v) && heirs[v] == nil && !IsConstant(v) {
			heirs[v], a.locked = results[i], append(a.locked, a.find(v))
		} else {
			copies, originals = append(copies, results[i]), append(originals, v)
		}
	}
	a.copyInto(copies, originals, func(v *ir.Node) bool { return heirs[v] != nil })
	join := a.clone()
	for i, n := range join.holds {
		if join.holds[i] = cmp.Or(heirs[n], n); slices.Contains(results, join.holds[i]) {
			a.wanted[taken[slices.Index(results, join.holds[i])]] = a.register(i)
		}
	}
	write := func() {
		a.forget(func(n *ir.Node) bool { return slices.Contains(results, n) })
		a.release()
		a.run(s.body)
		a.now = s.end
		// A constant that the body has displaced is loaded when it is next needed.
		for i, n := range join.holds {
			if n != nil && IsConstant(n) && a.holds[i] != n {
				join.holds[i] = nil
			}
		}
		a.restore(join, results, taken)
	}
	if cheap(s.body) {
		a.machine.SetIfAny(Streak, a.streak())
		write()
		return
	}
	body, after := a.newLabel("rare"), a.newLabel("usual")
	a.machine.JumpIfAny(body)
	a.machine.Aside(func() {
		a.machine.Label(body)
		a.machine.Set(Streak, a.streak())
		write()
		a.machine.Jump(after)
	})
	a.machine.Label(after)
}

// cheap reports whether a rare path costs less to run for every vector than to jump to.
func cheap(body []step) bool {
	return len(body) == 1 && body[0].Op == ir.OpSelect && len(body[0].inst.Tied) == 0
}

func (a *allocator) loop(s step) {
	again, vars, first, next := s.Loop()
	a.copyInto(vars, first, func(*ir.Node) bool { return false })
	a.forget(func(n *ir.Node) bool { return IsConstant(n) || !slices.Contains(vars, n) && a.nextUse(n, a.now) == 0 })
	head, start := a.clone(), a.newLabel("repeat")
	a.machine.Label(start)
	a.release()
	a.run(s.body)
	a.now = s.end
	a.machine.Test(a.fetch(again))

	results := a.resultsOf(s, len(vars))
	for i, v := range vars {
		head.holds[slices.Index(head.holds, v)] = results[i]
	}
	a.restore(head, results, next)
	a.machine.JumpIfAny(start)
}

func (a *allocator) resultsOf(s step, count int) []*ir.Node {
	results := make([]*ir.Node, count)
	for i := range results {
		results[i] = s.Result(i)
	}
	return results
}

// copyInto gives each variable a register of its own, holding its value. It takes over none that is kept.
func (a *allocator) copyInto(variables, values []*ir.Node, kept func(*ir.Node) bool) {
	for i, v := range values {
		locked := len(a.locked)
		var r Place
		if kept(v) || slices.Contains(values[i+1:], v) {
			r = a.take(false)
			a.machine.Move(r, a.find(v))
		} else {
			r = a.overwritable(v)
		}
		*a.holder(r), a.locked = variables[i], append(a.locked[:locked], r)
	}
}

func (a *allocator) forget(which func(*ir.Node) bool) {
	for i, n := range a.holds {
		if n != nil && which(n) {
			a.holds[i] = nil
		}
	}
}

// restore puts the values where want has them, after setting the variables.
func (a *allocator) restore(want state, variables, values []*ir.Node) {
	sources := make([]*ir.Node, len(want.holds))
	for i, n := range want.holds {
		if j := slices.Index(variables, n); j >= 0 {
			sources[i] = values[j]
		} else if n != nil && a.nextUse(n, a.now-1) != 0 {
			sources[i] = n
		}
	}
	// blocked reports whether register i holds the only copy of a value that another still wants.
	pending := func(i int) bool { return sources[i] != nil && a.holds[i] != sources[i] }
	blocked := func(i int) bool {
		for j, n := range sources {
			if pending(j) && n == a.holds[i] && !IsConstant(n) && !a.spilled[n] {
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
			break
		}
		r := a.register(chosen)
		if blocked(chosen) {
			a.evict(r)
		}
		a.machine.Move(r, a.find(sources[chosen]))
		a.holds[chosen] = sources[chosen]
	}
	a.state = want
	a.release()
}
