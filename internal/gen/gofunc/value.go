package gofunc

import (
	"go/constant"
	"go/token"
	"math"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/syntax"
)

// A value is one of the formula, with the call that made it, or else a table.
type value struct {
	expr.Value
	node *formula.Node
	// A parameter, a constant and the state of a loop have no step.
	step   *step
	result int // which of the step's
	table  *table
}

// A step is a call of package expr.
type step struct {
	name     string
	operands []*value
	results  int
	loop     *while // of a While
	table    *table // of an Entry
}

// valueOf returns the value that a step has given. Steps that are alike give the same.
func (t *translator) valueOf(v expr.Value, s *step, result int) *value {
	node := operand.Cast[*formula.Node](v)
	if t.values[node] == nil {
		if node.Kind == formula.Constant {
			s = nil
		}
		t.values[node] = &value{Value: v, node: node, step: s, result: result}
	}
	return t.values[node]
}

func (t *translator) valuesOf(results []expr.Value, s *step) (values []*value) {
	for i, v := range results {
		values = append(values, t.valueOf(v, s, i))
	}
	return values
}

func inFormula(values []*value) (all []expr.Value) {
	for _, v := range values {
		all = append(all, v.Value)
	}
	return all
}

func (t *translator) input(name string, e ir.Elem, uniform bool) *value {
	if uniform {
		return t.valueOf(elements[e].parameter(t.formula, name), nil, 0)
	}
	return t.valueOf(elements[e].input(t.formula, name), nil, 0)
}

// apply adds a step.
func (t *translator) apply(at token.Pos, name string, operands ...*value) []*value {
	defer syntax.Locate(at)
	results := expr.Apply(t.formula, name, inFormula(operands)...)
	return t.valuesOf(results, &step{name: name, operands: operands, results: len(results)})
}

// Call is apply for one result. It leaves out the steps that following all paths makes needless.
func (t *translator) Call(at token.Pos, name string, operands ...*value) *value {
	for _, v := range operands {
		t.TypeOf(v)
	}
	switch name {
	case "And", "Or":
		for i, v := range operands {
			if truth, known := v.truth(); known && truth == (name == "And") {
				return operands[1-i]
			} else if known {
				return v
			}
		}
	case "Not":
		if s := operands[0].step; s != nil && s.name == "Not" {
			return s.operands[0]
		}
	case "Select":
		if truth, known := operands[0].truth(); known && !truth {
			return operands[2]
		} else if known || operands[1] == operands[2] {
			return operands[1]
		}
	case "Less", "LessEq", "Greater", "GreaterEq", "Equal", "NotEqual":
		if x, y := t.inInt32(operands[0]), t.inInt32(operands[1]); x != nil && y != nil {
			operands = []*value{x, y}
		}
	}
	if strings.HasPrefix(name, "To[") {
		if narrow := t.inInt32(operands[0]); narrow != nil {
			operands = []*value{narrow}
		}
	}
	return t.apply(at, name, operands...)[0]
}

// inInt32 returns an int64 as the int32 that it is known to fit, or nil. An int is seldom large, and half as many fit a vector.
func (t *translator) inInt32(v *value) *value {
	switch {
	case v.node.Elem != ir.Int64:
	case v.node.Kind == formula.Constant && int64(v.node.Bits) == int64(int32(v.node.Bits)):
		return t.whole(int64(v.node.Bits), ir.Int32)
	case v.step != nil && v.step.name == "To[int64]":
		if from := v.step.operands[0]; from.node.Elem == ir.Int32 || from.node.Elem.Integer() && from.node.Elem.Size() < 4 {
			return t.steps.To(token.NoPos, from, ir.Int32)
		}
	}
	return nil
}

// truth returns the value of a constant bool.
func (v *value) truth() (truth, known bool) {
	return v.node.Bits != 0, v.node.Kind == formula.Constant && v.node.Elem == ir.Bool
}

// TypeOf refuses a table.
func (t *translator) TypeOf(v *value) ir.Elem {
	if v.table != nil {
		syntax.Refuse(v.table.usedAt, "a table can only be indexed, ranged over and passed on")
	}
	return v.node.Elem
}

// Typed rounds a constant as Go does.
func (t *translator) Typed(_ token.Pos, c constant.Value, e ir.Elem) *value {
	return t.withBits(e, bitsOf(c, e))
}

func bitsOf(c constant.Value, e ir.Elem) uint64 {
	switch {
	case e == ir.Bool && constant.BoolVal(c):
		return 1
	case e == ir.Bool:
		return 0
	case e == ir.Float32:
		v, _ := constant.Float32Val(c)
		return uint64(math.Float32bits(v + 0)) // as a constant has no negative zero
	case e == ir.Float64:
		v, _ := constant.Float64Val(c)
		return math.Float64bits(v + 0)
	}
	if v, exact := constant.Int64Val(constant.ToInt(c)); exact {
		return uint64(v)
	}
	v, _ := constant.Uint64Val(constant.ToInt(c))
	return v
}

func (t *translator) withBits(e ir.Elem, bits uint64) *value {
	v := expr.Constant[uint64](t.formula, bits)
	if e.Kind() == ir.KindFloat {
		v = expr.Apply(t.formula, syntax.Instantiated("To", encodingOf(e)), v)[0]
		return t.valueOf(expr.Apply(t.formula, syntax.Instantiated("FromBits", e), v)[0], nil, 0)
	}
	return t.valueOf(expr.Apply(t.formula, syntax.Instantiated("To", e), v)[0], nil, 0)
}

// encodingOf returns the unsigned integer that is as large as a float.
func encodingOf(e ir.Elem) ir.Elem {
	return [...]ir.Elem{1: ir.Uint8, 2: ir.Uint16, 4: ir.Uint32, 8: ir.Uint64}[e.Size()]
}

func (t *translator) whole(n int64, e ir.Elem) *value { return t.withBits(e, uint64(n)) }

func (t *translator) float(v float64, e ir.Elem) *value { return t.withBits(e, e.Format().Bits(v)) }

func (t *translator) and(x, y *value) *value { return t.Call(t.at, "And", x, y) }
func (t *translator) or(x, y *value) *value  { return t.Call(t.at, "Or", x, y) }
func (t *translator) not(x *value) *value    { return t.Call(t.at, "Not", x) }

// withUsualNaN returns a result whose NaN is the canonical one, even if it was passed on from a parameter.
func (t *translator) withUsualNaN(at token.Pos, v *value) *value {
	if e := t.TypeOf(v); e.Kind() == ir.KindFloat && e.Size() > 1 && mayCarryNaN(v.node, map[*formula.Node]bool{}) {
		return t.Call(at, "Mul", v, t.float(1, e))
	}
	return v
}

func mayCarryNaN(n *formula.Node, cleared map[*formula.Node]bool) bool {
	switch {
	case cleared[n] || n.Elem.Kind() != ir.KindFloat:
		return false
	case n.Kind == formula.Constant:
		return math.IsNaN(n.Elem.Format().Value(n.Bits))
	case n.Kind != formula.Apply:
		return true
	}
	cleared[n] = true // or else the search ends
	if n.Instance.Function.Name == "Select" {
		return slices.ContainsFunc(n.Args, func(a *formula.Node) bool { return mayCarryNaN(a, cleared) })
	}
	return n.Instance.Function.CarriesNaN
}
