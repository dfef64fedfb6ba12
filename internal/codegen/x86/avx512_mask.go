package x86

import (
	"slices"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

func (m avx512) Test(mask vector.Place) { m.op("KORTESTW", nil, mask, mask) }

// mask selects for a node whose result is a mask. A conjunction is a comparison under a write mask, where it can be.
func (m avx512) mask(n *ir.Node, c vector.Context) vector.Selection {
	if s, ok := m.comparison(testOf(n)); ok {
		return s
	}
	for i := range 2 {
		// Operand i becomes the comparison, and the other its write mask, which cannot be negated.
		absorbable := n.Op == ir.OpAnd || n.Op == ir.OpAndNot && i == 1
		if !absorbable || !c.SingleUse(n.Args[i]) {
			continue
		}
		t := testOf(n.Args[i])
		t.negated = t.negated != (n.Op == ir.OpAndNot)
		if s, ok := m.comparison(t); ok {
			s.Uses = append(slices.Clip(s.Uses), n.Args[1-i])
			return s
		}
	}
	return m.maskLogic(n)
}

func (m avx512) comparison(t test) (vector.Selection, bool) {
	const equal, less = 0, 1
	var f form
	switch {
	case t.Op == ir.OpILess:
		f = form{name: "VPCMP%", immediates: t.predicate(less)}
	case t.Op == ir.OpULess:
		f = form{name: "VPCMPU%", immediates: t.predicate(less)}
	case t.Op == ir.OpIEqual:
		f = form{name: "VPCMP%", immediates: t.predicate(equal)}
	case t.Op == ir.OpAnyBits && t.negated:
		f = form{name: "VPTESTNM%"}
	case t.Op == ir.OpAnyBits:
		f = form{name: "VPTESTM%"}
	default:
		return m.floatComparison(t)
	}
	return m.plain(f, t.Width, t.Args...), true
}

var maskOperations = map[ir.Op]Mnemonic{
	ir.OpAnd: "KANDW", ir.OpOr: "KORW", ir.OpXor: "KXORW", ir.OpAndNot: "KANDNW", vector.OpEither: "KORW", vector.OpNarrow: "KUNPCKBW",
}

// maskLogic works on mask registers, in which the bits above the last lane stay clear.
func (m avx512) maskLogic(n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
		switch {
		case n.Op == ir.OpNot:
			m.op(ir.ByWidth[Mnemonic](n.Width, "KNOTW", "KNOTB"), nil, o.Uses[0], o.Def)
		case n.Op == vector.OpWiden && n.Index == 0:
			m.op("KMOVB", nil, o.Uses[0], o.Def)
		case n.Op == vector.OpWiden:
			m.op("KSHIFTRW", []int{8}, o.Uses[0], o.Def)
		default:
			m.op(maskOperations[n.Op], nil, o.Uses[0], o.Uses[1], o.Def)
		}
	}}
}
