package gofunc

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/syntax"
)

// A loop is any for statement, once what comes before its first round has been translated.
type loop struct {
	statement ast.Stmt
	body      *ast.BlockStmt
	condition func() *value
	begin     func() // declares the variables of a round
	end       func() // follows a round
	changed   []int  // the slots that a round may set
	most      int    // rounds; unbounded if that is not known
	constant  bool   // whether the condition holds for exactly so many
}

const unbounded = math.MaxInt

var one = syntax.Operand[*value]{Constant: constant.MakeInt64(1)}

func (t *translator) forLoop(s *ast.ForStmt) *loop {
	if l := t.countingLoop(s); l != nil {
		return l
	}
	t.statement(s.Init, "")
	l := &loop{body: s.Body, begin: func() {}, end: func() { t.statement(s.Post, "") }, changed: t.assignedIn(s.Body, s.Post), most: unbounded}
	l.condition = func() *value {
		if s.Cond == nil {
			return t.whole(1, ir.Bool)
		}
		return t.value(s.Cond)
	}
	return l
}

// countingLoop returns a loop like "for i := 1; i <= 9; i += 2", whose numbers are small constants and whose body leaves i alone, or else nil.
func (t *translator) countingLoop(s *ast.ForStmt) *loop {
	start, _ := s.Init.(*ast.AssignStmt)
	test, _ := s.Cond.(*ast.BinaryExpr)
	if start == nil || test == nil || start.Tok != token.DEFINE || len(start.Lhs) != 1 {
		return nil
	}
	variable, _ := t.frame.info.Defs[start.Lhs[0].(*ast.Ident)].(*types.Var)
	first, isSmall := t.smallConstant(start.Rhs[0])
	bound, alsoSmall := t.smallConstant(test.Y)
	step := t.stepOf(s.Post, variable)
	if variable == nil || !isSmall || !alsoSmall || step == 0 || t.variableOf(test.X) != variable || slices.Contains(t.variablesAssignedIn(s.Body), variable) {
		return nil
	}

	direction := step / max(step, -step)
	switch {
	case test.Op == token.LEQ && step > 0, test.Op == token.GEQ && step < 0:
		bound += direction
	case test.Op == token.LSS && step > 0, test.Op == token.GTR && step < 0:
	default:
		return nil
	}
	rounds, e := max(0, (bound-first+step-direction)/step), t.elemOf(start.Pos(), variable.Type())
	last := first + rounds*step
	if e.Size() < 4 || !e.Integer() || e.Unsigned() && last < 0 { // which could wrap
		return nil
	}
	l, counter := t.counted(s, s.Body, t.whole(first, ir.Int32), t.whole(last, ir.Int32), step)
	l.most, l.constant = int(rounds), true
	l.begin = func() { t.declare(variable, t.steps.To(t.at, t.flow.variables[counter], e)) }
	return l
}

// smallConstant returns the value of a constant so small that no counting loop overflows an int32.
func (t *translator) smallConstant(e ast.Expr) (n int64, ok bool) {
	c := t.frame.info.Types[e].Value
	if c == nil || constant.ToInt(c).Kind() != constant.Int {
		return 0, false
	}
	n, exact := constant.Int64Val(constant.ToInt(c))
	return n, exact && max(n, -n) < 1<<28
}

// stepOf returns the small constant that a statement adds to a variable, or zero.
func (t *translator) stepOf(post ast.Stmt, variable *types.Var) int64 {
	var to ast.Expr
	var op token.Token
	step, ok := int64(1), true
	switch s := post.(type) {
	case *ast.IncDecStmt:
		to, op = s.X, s.Tok
	case *ast.AssignStmt:
		to, op = s.Lhs[0], s.Tok
		step, ok = t.smallConstant(s.Rhs[0])
	}
	switch {
	case !ok || t.variableOf(to) != variable:
	case op == token.INC, op == token.ADD_ASSIGN:
		return step
	case op == token.DEC, op == token.SUB_ASSIGN:
		return -step
	}
	return 0
}

// counted returns a loop with a counter of its own, which goes from first to just before end, and the slot of that.
func (t *translator) counted(s ast.Stmt, body *ast.BlockStmt, first, end *value, step int64) (l *loop, counter int) {
	counter = t.declare(nil, first)
	l = &loop{body: body, changed: append(t.assignedIn(s), counter), most: unbounded}
	l.condition = func() *value {
		if step < 0 {
			return t.Call(t.at, "Less", end, t.flow.variables[counter])
		}
		return t.Call(t.at, "Less", t.flow.variables[counter], end)
	}
	l.end = func() {
		if t.flow != nil {
			t.flow.variables[counter] = t.Call(t.at, "Add", t.flow.variables[counter], t.whole(step, first.node.Elem))
		}
	}
	return l, counter
}

func (t *translator) rangeLoop(s *ast.RangeStmt) *loop {
	over := t.value(s.X)
	end := over
	if over.table != nil {
		if over.table.isString {
			syntax.Refuse(s.X.Pos(), "a kernel cannot range over a string: range over its length, and index it")
		}
		end = t.whole(int64(over.table.lengths[0]), ir.Int64)
	}
	e := end.node.Elem
	if narrow := t.inInt32(end); narrow != nil {
		end = narrow
	} else if e.Size() < 4 {
		end = t.steps.To(s.Pos(), end, ir.Int32)
	}

	l, counter := t.counted(s, s.Body, t.whole(0, end.node.Elem), end, 1)
	if n := end.node; n.Elem == ir.Int32 && n.Kind == formula.Constant {
		l.most, l.constant = max(0, int(int32(n.Bits))), true
	} else if n.Elem == ir.Int32 {
		l.most = math.MaxInt32
	}
	l.begin = func() {
		i := t.steps.To(s.Pos(), t.flow.variables[counter], e)
		if s.Key != nil {
			t.assign(s.Key, i)
		}
		if s.Value != nil {
			t.assign(s.Value, t.index(s.Pos(), over.table, i))
		}
	}
	return l
}

func (t *translator) variableOf(e ast.Expr) *types.Var {
	name, _ := ast.Unparen(e).(*ast.Ident)
	variable, _ := t.frame.info.Uses[name].(*types.Var)
	return variable
}

func (t *translator) variablesAssignedIn(s ast.Stmt) (variables []*types.Var) {
	for node := range ast.Preorder(s) {
		for _, to := range assignedBy(node) {
			if variable := t.variableOf(to); variable != nil {
				variables = append(variables, variable)
			}
		}
	}
	return variables
}

// assignedBy returns what a statement sets. Some may be nil.
func assignedBy(node ast.Node) []ast.Expr {
	switch s := node.(type) {
	case *ast.AssignStmt:
		return s.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{s.X}
	case *ast.RangeStmt:
		return []ast.Expr{s.Key, s.Value}
	}
	return nil
}

// assignedIn returns the slots of the variables that some statements set, but do not declare.
func (t *translator) assignedIn(statements ...ast.Stmt) (slots []int) {
	for _, s := range statements {
		if s == nil {
			continue
		}
		for _, variable := range t.variablesAssignedIn(s) {
			inside := s.Pos() <= variable.Pos() && variable.Pos() < s.End()
			if slot, isLocal := t.slots[variable]; isLocal && !inside && !slices.Contains(slots, slot) && t.flow.variables[slot].table == nil {
				slots = append(slots, slot)
			}
		}
	}
	return slots
}
