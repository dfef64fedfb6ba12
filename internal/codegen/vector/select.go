package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// selectInstructions is the pass that picks the instructions for a lowered kernel.
func selectInstructions(k *ir.Kernel, m Machine, partial bool) *schedule {
	users := k.Graph.Users(k.Live())
	s := selector{machine: m, needed: make([]bool, len(users))}
	s.context = Context{SingleUse: func(n *ir.Node) bool { return users[n.ID] == 1 }, Partial: partial}
	steps := s.steps(k.Structure())
	// Exits that a machine has lowered to its own operations keep their places.
	if len(k.Exits) > 0 && k.Exits[0].Op == ir.OpExit {
		steps = exitFirst(k, steps)
	}
	return newSchedule(k, steps, "select")
}

type selector struct {
	machine Machine
	context Context
	needed  []bool // by ID: whether an instruction that has been picked reads the node
}

// steps goes backwards, and so drops each node that all its users have absorbed into their instructions.
func (s *selector) steps(statements []ir.Statement) []step {
	steps := make([]step, 0, len(statements))
	for _, statement := range slices.Backward(statements) {
		n := statement.Node
		if n.Op == OpVector || n.Kind != ir.KindNone && !s.needed[n.ID] {
			continue
		}
		next := step{Node: n, Selection: Selection{Uses: n.Args}}
		if !next.hasBody() && n.Op != ir.OpExit {
			next.Selection = s.machine.Select(n, s.context)
		}
		for _, u := range next.Uses {
			if !IsConstant(u) {
				s.needed[u.ID] = true
			}
		}
		next.body = s.steps(statement.Body)
		steps = append(steps, next)
	}
	slices.Reverse(steps)
	return steps
}

// exitFirst moves the test for rare lanes ahead, so that little work is lost when it fails.
func exitFirst(k *ir.Kernel, steps []step) []step {
	forExit := make([]bool, len(k.Graph.Nodes))
	for _, n := range k.Graph.Live(k.Exits...) {
		forExit[n.ID] = true
	}
	first, rest := make([]step, 0, len(steps)), make([]step, 0, len(steps))
	for _, s := range steps {
		if forExit[s.ID] {
			first = append(first, s)
		} else {
			rest = append(rest, s)
		}
	}
	return append(first, rest...)
}
