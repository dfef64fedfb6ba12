package gofunc

import (
	"go/token"
	"slices"

	"github.com/devmath-go/devmath/internal/formula"
)

// A kernel computes both sides of a branch. But "if x > 0 { y = Log(x) }" must not send every negative
// x down the rare paths of Log. So a call is guarded: an element that does not reach it gets an ordinary operand.
//
// Calls that are alike should stay one step, wherever they stand. So a kernel is translated twice,
// and the first time surveys which conditions all such calls have in common.
type guards struct {
	surveyed bool
	shared   map[*formula.Node]*[]*value // the conditions, by the step
	calls    []*[]*value                 // and by the order of the calls
}

// guarded adds a call of one of the catalog's functions.
func (t *translator) guarded(at token.Pos, name string, operands []*value) []*value {
	results, g := t.apply(at, name, operands...), t.guards
	step := results[0].node
	if !g.surveyed {
		g.survey(step, t.flow.conditions)
		return results
	}
	conditions := t.flow.conditions[:min(len(*g.calls[0]), len(t.flow.conditions))]
	g.calls = g.calls[1:]

	// A guard would make a step vary that is now computed once, for the run or before a loop.
	once := step.Shape == formula.Uniform || !step.InLoop() && slices.ContainsFunc(conditions, func(c *value) bool { return c.node.InLoop() })
	if len(conditions) == 0 || once {
		return results
	}
	standIns, ok := step.OrdinaryOperands()
	if !ok {
		return results
	}
	operands = slices.Clone(operands)
	for i, v := range operands {
		if j := slices.Index(step.Args, v.node); j >= 0 && v.node.Shape != formula.Uniform {
			operands[i] = t.Call(at, "Select", t.all(conditions), v, t.withBits(v.node.Elem, standIns[j]))
		}
	}
	return t.apply(at, name, operands...)
}

func (g *guards) survey(step *formula.Node, conditions []*value) {
	if g.shared[step] == nil {
		g.shared[step] = &conditions
	}
	shared, alike := g.shared[step], 0
	for alike < min(len(*shared), len(conditions)) && (*shared)[alike] == conditions[alike] {
		alike++
	}
	*shared, g.calls = (*shared)[:alike], append(g.calls, shared)
}
