package x86

import (
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// A form is an instruction whose operands are those of its node. In its name,
// # stands for PS or PD and % for D or Q, by the width.
type form struct {
	name        string
	commutative bool
	immediates  []int
}

var commonForms = map[ir.Op]form{
	ir.OpAdd:           {name: "VADD#", commutative: true},
	ir.OpSub:           {name: "VSUB#"},
	ir.OpMul:           {name: "VMUL#", commutative: true},
	ir.OpDiv:           {name: "VDIV#"},
	ir.OpSqrt:          {name: "VSQRT#"},
	ir.OpMin:           {name: "VMIN#"},
	ir.OpMax:           {name: "VMAX#"},
	ir.OpIAdd:          {name: "VPADD%", commutative: true},
	ir.OpISub:          {name: "VPSUB%"},
	ir.OpIMin:          {name: "VPMINS%", commutative: true},
	ir.OpIMax:          {name: "VPMAXS%", commutative: true},
	vector.OpUMaxWords: {name: "VPMAXUD"},
}

var roundingControls = []int{num.ToNearestEven: 0, num.ToNegativeInf: 1, num.ToPositiveInf: 2, num.ToZero: 3}

func spell(name string, w ir.Width) string {
	return strings.NewReplacer("#", ir.ByWidth(w, "PS", "PD"), "%", ir.ByWidth(w, "D", "Q")).Replace(name)
}

// commonForm returns the form of an operation that both instruction sets spell alike.
func commonForm(n *ir.Node, round string) (form, bool) {
	const quietly = 8 // without the inexact exception
	switch n.Op {
	case ir.OpShl, ir.OpShr, ir.OpSar:
		name := map[ir.Op]string{ir.OpShl: "VPSLL%", ir.OpShr: "VPSRL%", ir.OpSar: "VPSRA%"}[n.Op]
		return form{name: name, immediates: []int{int(n.Imm)}}, true
	case ir.OpRound:
		return form{name: round, immediates: []int{quietly | roundingControls[n.Imm]}}, true
	case ir.OpToInt:
		return form{name: ir.ByWidth(n.Width, "VCVTTPS2DQ", "VCVTTPD2QQ")}, true
	case ir.OpToFloat:
		return form{name: ir.ByWidth(n.Width, "VCVTDQ2PS", "VCVTQQ2PD")}, true
	}
	f, ok := commonForms[n.Op]
	return f, ok
}

// inMemory returns those of the candidates among uses that an instruction can read from memory.
// AVX-512 broadcasts a constant on the way, but only at the instruction's own width.
func (m *machine) inMemory(w ir.Width, uses []*ir.Node, candidates ...int) []int {
	return slices.DeleteFunc(candidates, func(i int) bool {
		return uses[i].Op == ir.OpConst && m.target.Masks > 0 && uses[i].Width != w
	})
}

// plain returns the instruction of form f on the given operands.
func (m *machine) plain(f form, w ir.Width, uses ...*ir.Node) vector.Inst {
	count := len(uses)
	inst := vector.Inst{Uses: uses}
	switch {
	case f.commutative:
		inst.Memory = m.inMemory(w, uses, 0, 1)
	case count > 1:
		inst.Memory = m.inMemory(w, uses, count-1)
	}
	inst.Emit = func(o vector.Operands) {
		// A write mask, if the caller has added one, comes after the sources.
		places := slices.Clone(o.Uses[:count])
		if places[0].Where == vector.InRegister {
			slices.Reverse(places)
		}
		if len(o.Uses) > count {
			places = append(places, o.Uses[count])
		}
		m.op(spell(f.name, w), f.immediates, append(places, o.Def)...)
	}
	return inst
}

// negate flips the sign where no FMA has absorbed that.
func (m *machine) negate(n *ir.Node) vector.Inst {
	sign := n.Graph.Const(n.Type, n.Width.SignBit())
	return m.plain(form{name: "VXOR#", commutative: true}, n.Width, n.Args[0], sign)
}

// fma absorbs negations, and picks the form that overwrites the operand that the allocator chose.
func (m *machine) fma(n *ir.Node, suffix string) vector.Inst {
	uses := slices.Clone(n.Args)
	var negated [3]bool
	for i, u := range uses {
		if negated[i] = u.Op == ir.OpNeg; negated[i] {
			uses[i] = u.Args[0]
		}
	}
	name := map[bool]string{false: "VFM", true: "VFNM"}[negated[0] != negated[1]] +
		map[bool]string{false: "ADD", true: "SUB"}[negated[2]]
	emit := func(o vector.Operands) {
		a, b, c := o.Uses[0], o.Uses[1], o.Uses[2]
		if o.Tied == 1 || o.Tied == 2 && a.Where != vector.InRegister {
			a, b = b, a
		}
		switch {
		case o.Tied == 2:
			m.op(spell(name+"231#"+suffix, n.Width), nil, b, a, c)
		case b.Where != vector.InRegister:
			m.op(spell(name+"132#"+suffix, n.Width), nil, b, c, a)
		default:
			m.op(spell(name+"213#"+suffix, n.Width), nil, c, b, a)
		}
	}
	return vector.Inst{Uses: uses, Tied: []int{0, 1, 2}, Memory: m.inMemory(n.Width, uses, 0, 1, 2), Emit: emit}
}

// floatPredicates are the quiet predicates of VCMP, and their opposites.
var floatPredicates = map[ir.Op][2]int{
	ir.OpLess:      {0x11, 0x15},
	ir.OpLessEq:    {0x12, 0x16},
	ir.OpEqual:     {0x00, 0x04},
	ir.OpUnordered: {0x03, 0x07},
}

// underNot returns the operand of n and 1 if n is a negated mask, and otherwise n and 0.
func underNot(n *ir.Node) (test *ir.Node, opposite int) {
	if n.Op == ir.OpNot {
		return n.Args[0], 1
	}
	return n, 0
}

// common returns the instruction for a node that both instruction sets treat alike.
func (m *machine) common(n *ir.Node, c vector.Context) (vector.Inst, bool) {
	if inst, ok := m.half(n, c); ok {
		return inst, true
	}
	switch n.Op {
	case ir.OpFMA:
		return m.fma(n, ""), true
	case ir.OpNeg:
		return m.negate(n), true
	}
	return m.floatComparison(underNot(n))
}

func (m *machine) floatComparison(test *ir.Node, opposite int) (vector.Inst, bool) {
	predicates, ok := floatPredicates[test.Op]
	if !ok {
		return vector.Inst{}, false
	}
	return m.plain(form{name: "VCMP#", immediates: []int{predicates[opposite]}}, test.Width, test.Args...), true
}
