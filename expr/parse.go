package expr

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
	"unicode/utf8"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/syntax"
	"github.com/devmath-go/devmath/num"
)

// The limits of a text for [Parse].
const (
	// MaxTextBytes is its greatest length.
	MaxTextBytes = 1 << 16
	// MaxTextDepth is the most brackets that may be open at once.
	MaxTextDepth = 200
)

// Parse returns the value of a Go expression over the names that the formula has declared so far:
//
//	expr.Parse(f, "x * rsqrt(mean(x*x) + 1e-5) * w")
//
// Functions go by the names of this package, in any letter case: select(x > 0, x, 0), to[int32](x), index[int64](),
// gather(table, i, 0), addRounded(x, y, ToZero). One of several results is picked by its number: sincos(x)[1].
// Operators, conversions such as int32(x), and constants mean what they do in Go: so constants are exact, and 1/2 is 0.
// A function of constants alone, such as sqrt(2), is computed in float64 and gives a constant.
//
// The text may come from anyone. A fault in it ends [Compile] with an error that gives its column, and no
// part of it reaches any generated code. A program that calls Parse links every function.
func Parse(f *Formula, text string) Value {
	f.checkOpen("Parse")
	if len(text) > MaxTextBytes {
		refuse("Parse: the text has %d bytes, which is more than %d", len(text), MaxTextBytes)
	}
	p := &textParser{formula: f, text: text}
	v, fault := p.value()
	if fault != nil {
		refuse("Parse: %s: %s", p.place(fault.Pos), fault.Message)
	}
	return v
}

// A textParser is the front end for a text. The position of each byte is its offset plus one.
type textParser struct {
	formula *Formula
	text    string
}

func (p *textParser) translator() syntax.Translator[Value] { return syntax.Translator[Value]{Front: p} }

func (p *textParser) value() (v Value, fault *syntax.Error) {
	fault = syntax.Try(func() {
		e := p.parse()
		v = p.operand(e.Pos(), p.translator().Expression(e))
	})
	return v, fault
}

// place returns a position as a user counts it.
func (p *textParser) place(at token.Pos) string {
	before := p.text[:min(max(int(at)-1, 0), len(p.text))]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	if line := strings.Count(before, "\n") + 1; line > 1 {
		return fmt.Sprintf("line %d, column %d", line, column)
	}
	return fmt.Sprint("column ", column)
}

// parse checks the depth, and hides from Go's parser the keywords, such as select, which here are ordinary names.
func (p *textParser) parse() ast.Expr {
	source, depth := []byte(p.text), 0
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", 1, len(p.text)), []byte(p.text), nil, 0)
	for at, tok, _ := s.Scan(); tok != token.EOF; at, tok, _ = s.Scan() {
		switch {
		case tok.IsKeyword():
			source[at-1] = '_'
		case tok == token.LPAREN || tok == token.LBRACK || tok == token.LBRACE:
			if depth++; depth > MaxTextDepth {
				syntax.Refuse(at, "more than %d brackets are open", MaxTextDepth)
			}
		case tok == token.RPAREN || tok == token.RBRACK || tok == token.RBRACE:
			depth--
		}
	}
	e, err := parser.ParseExprFrom(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if faults, is := errors.AsType[scanner.ErrorList](err); is {
		syntax.Refuse(token.Pos(faults[0].Pos.Offset+1), "%s", faults[0].Msg)
	}
	return e
}

// spelling returns what the text has for an expression.
func (p *textParser) spelling(e ast.Expr) string { return p.text[e.Pos()-1 : e.End()-1] }

// at gives any fault of a step its position.
func (p *textParser) at(position token.Pos, step func() []Value) []Value {
	defer syntax.Locate(position)
	return step()
}

func (p *textParser) Call(at token.Pos, name string, operands ...Value) Value {
	return p.at(at, func() []Value { return Apply(p.formula, name, operands...) })[0]
}

func (p *textParser) Typed(at token.Pos, c constant.Value, e ir.Elem) Value {
	return p.Call(at, syntax.Instantiated("To", e), p.operand(at, syntax.Operand[Value]{Constant: c}))
}

func (p *textParser) TypeOf(v Value) ir.Elem { return v.node.Elem }

// Provided has nothing to guard, as no step can fail or take for ever.
func (p *textParser) Provided(_ Value, _ bool, evaluate func()) { evaluate() }

// operand returns a value, which for a constant has no type yet.
func (p *textParser) operand(at token.Pos, o syntax.Operand[Value]) Value {
	if o.Constant == nil {
		return o.Value
	}
	n, err := formula.NumberOfConstant(o.Constant)
	if err != nil {
		syntax.Refuse(at, "%v", err)
	}
	return Value{constant: &n}
}

func (p *textParser) Primary(e ast.Expr) (o syntax.Operand[Value], ok bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		if e.Kind == token.STRING {
			return o, false
		}
		return syntax.Operand[Value]{Constant: syntax.Checked(e.Pos(), constant.MakeFromLiteral(e.Value, e.Kind, 0))}, true
	case *ast.Ident:
		return p.named(e), true
	case *ast.CallExpr:
		results := p.call(e)
		if len(results) > 1 {
			syntax.Refuse(e.Pos(), "%s has %d results: pick one, as with %[1]s(x)[0]", p.spelling(e.Fun), len(results))
		}
		return results[0], true
	case *ast.IndexExpr:
		return p.picked(e), true
	}
	return o, false
}

func (p *textParser) named(e *ast.Ident) syntax.Operand[Value] {
	name := p.spelling(e)
	if v, declared := p.formula.names[name]; declared {
		if v.node == nil {
			syntax.Refuse(e.Pos(), "%s is a table: read it with gather(%[1]s, i, otherwise)", name)
		}
		return syntax.Operand[Value]{Value: v}
	}
	if name == "true" || name == "false" {
		return syntax.Operand[Value]{Constant: constant.MakeBool(name == "true")}
	}
	for mode := range num.ToPositiveInf + 1 {
		if strings.EqualFold(name, mode.String()) {
			return syntax.Operand[Value]{Value: p.translator().Mode(e.Pos(), mode)}
		}
	}
	syntax.Refuse(e.Pos(), "the formula has nothing named %s", name)
	panic("unreachable")
}

// picked returns one of the results of a call.
func (p *textParser) picked(e *ast.IndexExpr) syntax.Operand[Value] {
	call, isCall := ast.Unparen(e.X).(*ast.CallExpr)
	if !isCall {
		syntax.Refuse(e.Lbrack, "only a call can be indexed: read a table with gather(table, i, otherwise)")
	}
	results, index := p.call(call), p.translator().Expression(e.Index).Constant
	for i, result := range results {
		if index != nil && index.Kind() == constant.Int && constant.Compare(index, token.EQL, constant.MakeInt64(int64(i))) {
			return result
		}
	}
	syntax.Refuse(e.Index.Pos(), "the number of a result must be a constant below %d", len(results))
	panic("unreachable")
}

func (p *textParser) call(e *ast.CallExpr) []syntax.Operand[Value] {
	name, args := strings.Join(strings.Fields(p.spelling(e.Fun)), ""), e.Args
	if e.Ellipsis.IsValid() {
		syntax.Refuse(e.Ellipsis, "no function takes a list of operands")
	}
	if strings.EqualFold(name, "Gather") {
		return []syntax.Operand[Value]{{Value: p.gather(e)}}
	}
	t, isConversion := typeNamed(strings.ToLower(name))
	if isConversion {
		name = syntax.Instantiated("To", t.elem)
	}
	if functionNamed(name).call == nil {
		syntax.Refuse(e.Pos(), "%s", unknownFunction(name))
	}

	operands, constants := make([]Value, len(args)), 0
	for i, a := range args {
		if operands[i] = p.operand(a.Pos(), p.translator().Expression(a)); operands[i].constant != nil {
			constants++
		}
	}
	if isConversion && len(args) == 1 && constants == 0 {
		return []syntax.Operand[Value]{{Value: p.translator().Convert(e.Pos(), operands[0], t.elem)}}
	}
	untyped := constants > 0 && constants == len(args) && !strings.Contains(name, "[")
	if untyped {
		operands[0] = p.Call(args[0].Pos(), "To[float64]", operands[0])
	}
	var results []syntax.Operand[Value]
	for _, v := range p.at(e.Pos(), func() []Value { return Apply(p.formula, name, operands...) }) {
		result := syntax.Operand[Value]{Value: v}
		if untyped && v.node.Kind == formula.Constant && v.node.Elem == ir.Float64 {
			if c := constant.MakeFloat64(ir.W64.Value(v.node.Bits)); c.Kind() != constant.Unknown { // as an infinity would be
				result.Constant = c
			}
		}
		results = append(results, result)
	}
	return results
}

func unknownFunction(name string) string {
	if functionNamed(syntax.Instantiated(name, ir.Float32)).call != nil {
		return name + " needs a type, as in " + name + "[float32]"
	}
	return "there is no function " + name
}

func (p *textParser) gather(e *ast.CallExpr) Value {
	if len(e.Args) != 3 {
		syntax.Refuse(e.Pos(), "gather takes 3 operands, but is given %d", len(e.Args))
	}
	table, declared := p.formula.tables[p.spelling(e.Args[0])]
	if !declared {
		syntax.Refuse(e.Args[0].Pos(), "the formula has no table named %s", p.spelling(e.Args[0]))
	}
	index := p.operand(e.Args[1].Pos(), p.translator().Expression(e.Args[1]))
	otherwise := p.operand(e.Args[2].Pos(), p.translator().Expression(e.Args[2]))
	return p.at(e.Pos(), func() []Value { return []Value{Gather(table, index, otherwise)} })[0]
}
