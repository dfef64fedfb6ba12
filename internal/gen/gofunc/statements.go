package gofunc

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/syntax"
)

// mostStatements bounds a translation, in which calls and loops take a statement many times.
const mostStatements = 200_000

func (t *translator) block(list []ast.Stmt) {
	t.inScope(func() {
		for _, s := range list {
			t.statement(s, "")
		}
	})
}

func (t *translator) statement(s ast.Stmt, label string) {
	if s == nil || t.flow == nil {
		return
	}
	if t.statements++; t.statements > mostStatements {
		syntax.Refuse(s.Pos(), "with its calls inlined, the kernel has more than %d statements: split it", mostStatements)
	}
	switch t.at = s.Pos(); s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.BlockStmt:
		t.block(s.List)
	case *ast.LabeledStmt:
		t.statement(s.Stmt, s.Label.Name)
	case *ast.DeclStmt:
		t.declaration(s.Decl.(*ast.GenDecl))
	case *ast.ExprStmt:
		t.list(s.X)
	case *ast.AssignStmt:
		t.assignment(s)
	case *ast.IncDecStmt:
		x, op := t.value(s.X), token.ADD
		if s.Tok == token.DEC {
			op = token.SUB
		}
		t.assign(s.X, t.steps.Binary(s.TokPos, op, syntax.Operand[*value]{Value: x}, one).Value)
	case *ast.IfStmt:
		t.inScope(func() { t.ifStatement(s) })
	case *ast.SwitchStmt:
		t.inScope(func() { t.switchStatement(s, label) })
	case *ast.ForStmt:
		t.inScope(func() { t.loop(s, t.forLoop(s), label) })
	case *ast.RangeStmt:
		t.inScope(func() { t.loop(s, t.rangeLoop(s), label) })
	case *ast.BranchStmt:
		t.branch(s)
	case *ast.ReturnStmt:
		for i, v := range t.list(s.Results...) {
			t.flow.variables[t.frame.results+i] = v
		}
		t.jump(&t.frame.target, token.RETURN)
	default:
		syntax.Refuse(s.Pos(), "a kernel has only assignments, if, switch on a value, for, break, continue and return")
	}
}

func (t *translator) declaration(d *ast.GenDecl) {
	if d.Tok != token.VAR {
		return // as constants and types are known already
	}
	for _, spec := range d.Specs {
		spec := spec.(*ast.ValueSpec)
		values := t.list(spec.Values...)
		for i, name := range spec.Names {
			if values == nil {
				t.assign(name, t.withBits(t.elemOf(name.Pos(), t.frame.info.TypeOf(spec.Type)), 0))
			} else {
				t.assign(name, values[i])
			}
		}
	}
}

func (t *translator) assignment(s *ast.AssignStmt) {
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		for i, v := range t.list(s.Rhs...) {
			t.assign(s.Lhs[i], v)
		}
		return
	}
	op := s.Tok - token.ADD_ASSIGN + token.ADD // as package token lists both kinds in one order
	t.assign(s.Lhs[0], t.steps.Binary(s.TokPos, op, t.steps.Expression(s.Lhs[0]), t.steps.Expression(s.Rhs[0])).Value)
}

// assign sets a variable, or declares it if the name does.
func (t *translator) assign(to ast.Expr, v *value) {
	name, isName := ast.Unparen(to).(*ast.Ident)
	if !isName {
		syntax.Refuse(to.Pos(), "only a local variable can be assigned to: give each element or field a variable of its own")
	}
	if name.Name == "_" {
		return
	}
	if variable, isNew := t.frame.info.Defs[name].(*types.Var); isNew {
		t.declare(variable, v)
		return
	}
	slot, isLocal := t.slots[t.frame.info.Uses[name].(*types.Var)]
	switch {
	case !isLocal:
		syntax.Refuse(to.Pos(), "a kernel cannot change the variable %s of its package: return the value", name.Name)
	case v.table != nil:
		syntax.Refuse(to.Pos(), "a table cannot be changed: index each table, and choose between the entries")
	}
	t.flow.variables[slot] = v
}

func (t *translator) ifStatement(s *ast.IfStmt) {
	t.statement(s.Init, "")
	condition := t.value(s.Cond)
	from, otherwise := t.fork(), t.where(t.flow, t.not(condition))
	t.flow = t.where(t.flow, condition)
	t.statement(s.Body, "")
	then := t.flow
	t.flow = otherwise
	t.statement(s.Else, "")
	t.join(from, then, t.flow)
}

func (t *translator) switchStatement(s *ast.SwitchStmt, label string) {
	t.statement(s.Init, "")
	var tag *value
	if s.Tag != nil {
		tag = t.value(s.Tag)
	}
	from := t.fork()

	// Each clause gets the paths that meet one of its cases and none before, and the default what is left.
	entries := make([]*flow, len(s.Body.List))
	for i, clause := range s.Body.List {
		matches := t.whole(0, ir.Bool)
		for _, e := range clause.(*ast.CaseClause).List {
			if t.flow == nil {
				break
			}
			t.Provided(matches, false, func() {
				match := t.value(e)
				if tag != nil {
					match = t.compare(e.Pos(), token.EQL, tag, match)
				}
				matches = t.or(matches, match)
			})
		}
		entries[i], t.flow = t.where(t.flow, matches), t.where(t.flow, t.not(matches))
	}
	if i := slices.IndexFunc(s.Body.List, func(clause ast.Stmt) bool { return clause.(*ast.CaseClause).List == nil }); i >= 0 {
		entries[i], t.flow = t.flow, nil
	}
	unmatched, end := t.flow, &target{label: label}

	t.within(end, func() {
		t.flow = nil
		for i, clause := range s.Body.List {
			if t.flow == nil {
				t.flow = entries[i]
			} else { // the clause before falls through
				t.join(fork{nil, from.variables, -1}, t.flow, entries[i])
			}
			body := clause.(*ast.CaseClause).Body
			if t.block(body); !fallsThrough(body) {
				t.jump(end, token.BREAK)
			}
		}
	})
	t.join(from, append(t.arrivals(end, token.BREAK), unmatched)...)
}

func fallsThrough(body []ast.Stmt) bool {
	for _, s := range slices.Backward(body) {
		for labeled, is := s.(*ast.LabeledStmt); is; labeled, is = s.(*ast.LabeledStmt) {
			s = labeled.Stmt
		}
		if _, empty := s.(*ast.EmptyStmt); !empty {
			branch, is := s.(*ast.BranchStmt)
			return is && branch.Tok == token.FALLTHROUGH
		}
	}
	return false
}

// within translates what a break or a continue may leave.
func (t *translator) within(to *target, translate func()) {
	t.frame.targets = append(t.frame.targets, to)
	translate()
	t.frame.targets = t.frame.targets[:len(t.frame.targets)-1]
}

func (t *translator) branch(s *ast.BranchStmt) {
	switch s.Tok {
	case token.GOTO:
		syntax.Refuse(s.Pos(), "a kernel has no goto: use a loop with a label, and break or continue")
	case token.FALLTHROUGH:
		return // which the switch sees to
	}
	for _, to := range slices.Backward(t.frame.targets) {
		if s.Label != nil && s.Label.Name == to.label || s.Label == nil && (to.isLoop || s.Tok == token.BREAK) {
			t.jump(to, s.Tok)
			return
		}
	}
}
