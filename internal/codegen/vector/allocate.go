package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// run is the pass that finds registers for some steps, and has the machine list them.
func (a *allocator) run(steps []step) {
	for _, s := range steps {
		a.now = s.start
		switch s.Op {
		case ir.OpExit:
			a.machine.Test(a.fetch(s.Args[0]))
			a.machine.JumpIfAny(a.exit)
			a.release()
		case opStage:
			for i := range a.holds {
				a.evict(a.register(i))
			}
			a.enterStage(s.Index)
		case ir.OpRare:
			a.rare(s)
		case ir.OpLoop:
			a.loop(s)
		default:
			a.instruction(s)
		}
	}
}

func (a *allocator) instruction(s step) {
	o := Operands{Tied: a.cheapestTie(s.Selection)}
	o.Uses = a.placeUses(s.Selection, o.Tied)
	for range s.Temps {
		o.Temps = append(o.Temps, a.take(false))
	}
	switch {
	case o.Tied >= 0:
		o.Def = a.overwritable(s.Uses[o.Tied])
		o.Uses[o.Tied] = o.Def
	case s.Kind != ir.KindNone:
		if !s.EarlyClobber {
			// The result may have the register of a use that dies here.
			a.release()
			a.locked = append(a.locked, o.Temps...)
		}
		if r, ok := a.wanted[s.Node]; ok && *a.holder(r) == nil && !slices.Contains(a.locked, r) {
			o.Def = r
		} else {
			o.Def = a.take(a.target.inMask(s.Node))
		}
	}
	s.Emit(o)
	if s.Kind != ir.KindNone {
		*a.holder(o.Def) = s.Node
	}
	a.release()
}

// placeUses puts each use but the tied one where the instruction can read it.
func (a *allocator) placeUses(s Selection, tied int) []Place {
	for _, u := range s.Uses {
		a.locked = append(a.locked, a.find(u))
	}
	places, memoryTaken := make([]Place, len(s.Uses)), false
	for i, u := range s.Uses {
		switch place := a.find(u); {
		case i == tied:
		case s.Spilled:
			if !a.inMemory(u) {
				a.save(u, place)
			}
			places[i] = a.home(u)
			a.forget(func(n *ir.Node) bool { return n == u })
		case place.Where != InRegister && !memoryTaken && slices.Contains(s.Memory, i) && !a.worthRegister(u):
			places[i], memoryTaken = place, true
		default:
			places[i] = a.fetch(u)
		}
	}
	return places
}

// worthRegister reports whether a value in memory is needed again soon, with room to keep it.
func (a *allocator) worthRegister(n *ir.Node) bool {
	const soon = 30
	next := a.nextUse(n, a.now)
	return next != 0 && next-a.now <= soon && slices.Contains(a.holds[:a.firstMask()], nil)
}

// cheapestTie picks the use to overwrite: one that dies, or else one that must be loaded anyway.
func (a *allocator) cheapestTie(s Selection) int {
	if len(s.Tied) == 0 {
		return -1
	}
	for _, i := range s.Tied {
		if a.dies(s.Uses[i]) {
			return i
		}
	}
	for _, i := range s.Tied {
		if a.find(s.Uses[i]).Where != InRegister {
			return i
		}
	}
	return s.Tied[0]
}
