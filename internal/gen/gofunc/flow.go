package gofunc

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/syntax"
)

// A translator writes one formula. It is a [syntax.Front].
type translator struct {
	Options
	pkg     *Package
	formula *expr.Formula
	steps   syntax.Translator[*value]
	values  map[*formula.Node]*value
	tables  map[*types.Var]*table // of the package

	at         token.Pos // the statement in hand
	statements int       // how many have been translated
	frame      *frame
	flow       *flow  // nil where no path leads
	jumps      []jump // that have not yet arrived
	slots      map[*types.Var]int
	doubt      *value // see Options
	guards     *guards
}

func newTranslator(p *Package, f *expr.Formula, options Options, guards *guards) *translator {
	t := &translator{
		Options: options, pkg: p, formula: f, frame: &frame{}, guards: guards,
		values: map[*formula.Node]*value{}, tables: map[*types.Var]*table{}, slots: map[*types.Var]int{},
	}
	t.steps.Front = t
	t.flow, t.doubt = &flow{}, t.whole(0, ir.Bool)
	return t
}

// A flow is the paths that lead to a point in the source.
type flow struct {
	conditions []*value // which all hold for an element that takes one of them, in the order of their tests
	// variables has the value of each that is in scope, by its slot. It is nil for a result that has not been set.
	variables []*value
}

// A target is a loop, a switch or a function, which a jump may leave.
type target struct {
	label  string
	isLoop bool
}

// A jump is the paths that take a break, a continue or a return.
type jump struct {
	to   *target
	kind token.Token
	*flow
}

// where returns the paths of a flow on which a condition holds.
func (t *translator) where(f *flow, condition *value) *flow {
	if f == nil {
		return nil
	}
	truth, known := condition.truth()
	switch {
	case !known:
		return &flow{append(slices.Clip(f.conditions), condition), slices.Clone(f.variables)}
	case truth:
		return &flow{f.conditions, slices.Clone(f.variables)}
	}
	return nil
}

// all returns whether some conditions hold.
func (t *translator) all(conditions []*value) *value {
	all := t.whole(1, ir.Bool)
	for _, c := range conditions {
		all = t.and(all, c)
	}
	return all
}

// reached returns whether an element takes one of the present paths.
func (t *translator) reached() *value { return t.all(t.flow.conditions) }

// jump ends the present paths.
func (t *translator) jump(to *target, kind token.Token) {
	if t.flow != nil {
		t.jumps, t.flow = append(t.jumps, jump{to, kind, t.flow}), nil
	}
}

// arrivals returns the flows that have jumped to a target in one way.
func (t *translator) arrivals(at *target, kind token.Token) (flows []*flow) {
	t.jumps = slices.DeleteFunc(t.jumps, func(j jump) bool {
		if j.to == at && j.kind == kind {
			flows = append(flows, j.flow)
		}
		return j.to == at && j.kind == kind
	})
	return flows
}

// A fork is a point at which paths part, to meet again unless they jump further.
type fork struct {
	conditions       []*value
	variables, jumps int
}

func (t *translator) fork() fork { return fork{t.flow.conditions, len(t.flow.variables), len(t.jumps)} }

// join makes one flow of some that come from a fork. Any of them may be nil.
func (t *translator) join(from fork, flows ...*flow) {
	if flows = slices.DeleteFunc(flows, func(f *flow) bool { return f == nil }); len(flows) == 0 {
		t.flow = nil
		return
	}
	for _, f := range flows {
		f.variables = f.variables[:from.variables]
	}
	if t.flow = t.merge(flows, 0); len(t.jumps) == from.jumps { // so all that parted have met
		t.flow.conditions = from.conditions
	}
}

// merge selects each variable by the flow that an element took. So many conditions are alike in all the flows.
// It follows the tests of the source, and so a selection seldom needs more than the condition of an if.
func (t *translator) merge(flows []*flow, alike int) *flow {
	if len(flows) == 1 {
		return flows[0]
	}
	test, opposite := flows[0].conditions[alike], t.not(flows[0].conditions[alike])
	var passed, others []*flow
	for _, f := range flows {
		if f.conditions[alike] == test {
			passed = append(passed, f)
		} else {
			others = append(others, f)
		}
	}
	if others == nil {
		return t.merge(passed, alike+1)
	}

	a, b := t.merge(passed, alike+1), t.merge(others, alike)
	merged, inA, inB := &flow{a.conditions[:alike:alike], a.variables}, t.all(a.conditions[alike:]), t.all(b.conditions[alike:])
	if inA != test || inB != opposite {
		merged.conditions = append(merged.conditions, t.or(inA, inB))
	}
	if b.conditions[alike] == opposite {
		inA = test
	}
	for slot, v := range b.variables {
		if a.variables[slot] == nil {
			merged.variables[slot] = v
		} else if v != nil && v != a.variables[slot] {
			merged.variables[slot] = t.Call(t.at, "Select", inA, a.variables[slot], v)
		}
	}
	return merged
}

// declare gives a variable the next slot. It may be nil, for a slot that the source does not name.
func (t *translator) declare(variable *types.Var, v *value) (slot int) {
	slot = len(t.flow.variables)
	t.slots[variable], t.flow.variables = slot, append(t.flow.variables, v)
	return slot
}

// inScope translates something whose declarations end with it.
func (t *translator) inScope(translate func()) {
	if t.flow == nil {
		return
	}
	outside := len(t.flow.variables)
	if translate(); t.flow != nil {
		t.flow.variables = t.flow.variables[:outside]
	}
}

// Provided keeps the elements for which Go would not evaluate an operand out of any loops in it.
func (t *translator) Provided(condition *value, is bool, evaluate func()) {
	if !is {
		condition = t.not(condition)
	}
	before := t.flow.conditions
	if _, known := condition.truth(); !known {
		t.flow.conditions = append(slices.Clip(before), condition)
	}
	evaluate()
	t.flow.conditions = before
}

// doubtIf notes that the result is in doubt for the elements that are here and meet a condition.
func (t *translator) doubtIf(condition *value) {
	t.doubt = t.or(t.doubt, t.and(t.reached(), condition))
}
