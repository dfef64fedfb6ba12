package gofunc

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/syntax"
)

// A While has one condition, and Go's loops may be left from anywhere. So a While makes only the rounds that
// come back to the top of the loop: its condition is that the round does. The round that leaves is then
// translated once more, after the While, where its breaks and returns are ordinary jumps. No flags are needed.

// A while is a call of expr.While. Its operands are the first state.
type while struct {
	limit       int
	state, next []*value
	more        *value
}

// loop translates one, and joins the paths that go on after it.
func (t *translator) loop(s ast.Stmt, l *loop, label string) {
	l.statement = s
	from, to := t.fork(), &target{label, true}
	leaves := leavesEarly(l.body)
	t.within(to, func() {
		if l.constant && !leaves && worthUnrolling(l) {
			for range l.most {
				t.round(l, to)
			}
			t.jump(to, token.BREAK)
			return
		}

		limit := l.most
		if t.Rounds > 0 {
			limit = min(limit, t.Rounds)
		}
		t.repeat(l, to, limit)
		if leaves {
			t.round(l, to)
		} else {
			condition := l.condition()
			goesOn := t.where(t.flow, condition)
			if endless, known := condition.truth(); !known || !endless {
				t.jump(to, token.BREAK)
			}
			t.flow = goesOn
		}
		// What comes back to the top even now was cut short. It needs no values, as it will be computed again.
		if limit < l.most && t.flow != nil {
			t.doubt = t.or(t.doubt, t.reached())
		}
	})
	t.join(from, t.arrivals(to, token.BREAK)...)
}

// round translates one from its condition on. It leaves the paths that come back to the top.
func (t *translator) round(l *loop, to *target) {
	if t.flow == nil {
		return
	}
	condition := l.condition()
	inside := t.where(t.flow, condition)
	t.flow = t.where(t.flow, t.not(condition))
	t.jump(to, token.BREAK)
	if t.flow = inside; inside == nil {
		return
	}
	from := t.fork()
	t.inScope(func() {
		l.begin()
		t.block(l.body.List)
	})
	t.join(from, append(t.arrivals(to, token.CONTINUE), t.flow)...)
	l.end()
}

// repeat makes the rounds that come back to the top, up to a limit.
func (t *translator) repeat(l *loop, to *target, limit int) {
	before, jumps := t.flow, len(t.jumps)
	// A doubt is carried from round to round like a variable. That also keeps the state from being empty.
	carriesDoubt := t.DoubtsUnspecified || t.Rounds > 0 && t.mayLoop(l.statement) || len(l.changed) == 0
	get := func(f *flow) (state []*value) {
		for _, slot := range l.changed {
			state = append(state, f.variables[slot])
		}
		if carriesDoubt {
			state = append(state, t.doubt)
		}
		return state
	}
	doubtBefore := t.doubt
	set := func(state []*value) {
		t.flow, t.doubt = &flow{before.conditions, slices.Clone(before.variables)}, doubtBefore
		for i, slot := range l.changed {
			t.flow.variables[slot] = state[i]
		}
		if carriesDoubt {
			t.doubt = state[len(l.changed)]
		}
	}

	w, first := &while{limit: limit}, get(before)
	defer syntax.Locate(l.body.Pos())
	last := expr.While(limit, inFormula(first), func(state []expr.Value) expr.Value {
		w.state = t.valuesOf(state, nil)
		set(w.state)
		t.round(l, to)
		if w.more, w.next = t.whole(0, ir.Bool), w.state; t.flow != nil {
			w.more, w.next = t.reached(), get(t.flow)
		}
		return w.more.Value
	}, func([]expr.Value) []expr.Value { return inFormula(w.next) })
	t.jumps = t.jumps[:jumps]
	set(t.valuesOf(last, &step{name: "While", operands: first, results: len(first), loop: w}))
}

// leavesEarly reports whether a body may have a break or a return that leaves its loop.
func leavesEarly(body *ast.BlockStmt) bool {
	for node := range ast.Preorder(body) {
		switch s := node.(type) {
		case *ast.ReturnStmt:
			return true
		case *ast.BranchStmt:
			if s.Tok == token.BREAK || s.Label != nil {
				return true
			}
		}
	}
	return false
}

// mayLoop reports whether a loop has another, or a call in which there could be one.
func (t *translator) mayLoop(s ast.Stmt) bool {
	for node := range ast.Preorder(s) {
		switch node := node.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			if node != s {
				return true
			}
		case *ast.CallExpr:
			if f := typeutil.StaticCallee(t.frame.info, node); f != nil && f.Pkg().Path() != module+"generic" && f.Pkg().Path() != "math" && f.Pkg().Path() != module+"math" {
				return true
			}
		}
	}
	return false
}

// worthUnrolling reports whether all the rounds of a loop are short together. Unrolled, its counter and the entries that it picks are constants.
func worthUnrolling(l *loop) bool {
	const mostNodes, ofCall, ofLoop = 1000, 20, 200
	nodes := 0
	for node := range ast.Preorder(l.body) {
		switch nodes++; node.(type) {
		case *ast.CallExpr:
			nodes += ofCall
		case *ast.ForStmt, *ast.RangeStmt:
			nodes += ofLoop
		}
	}
	return l.most <= mostNodes/nodes
}
