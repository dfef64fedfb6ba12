package x86

import (
	"slices"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// bitwise gives the bit operations on truth tables.
var bitwise = map[ir.Op]func(a, b uint8) uint8{
	ir.OpAnd:    func(a, b uint8) uint8 { return a & b },
	ir.OpOr:     func(a, b uint8) uint8 { return a | b },
	ir.OpXor:    func(a, b uint8) uint8 { return a ^ b },
	ir.OpAndNot: func(a, b uint8) uint8 { return a &^ b },
}

// twoInputLogic returns the instruction for one bit operation. Both instruction sets have it.
func (m *machine) twoInputLogic(n *ir.Node) vector.Inst {
	if n.Op == ir.OpAndNot {
		return m.plain(form{name: "VANDN#"}, n.Width, n.Args[1], n.Args[0])
	}
	name := map[ir.Op]string{ir.OpAnd: "VAND#", ir.OpOr: "VOR#", ir.OpXor: "VXOR#"}[n.Op]
	return m.plain(form{name: name, commutative: true}, n.Width, n.Args...)
}

// logic does as many bit operations as have three inputs in one VPTERNLOG.
func (m *avx512) logic(n *ir.Node, c vector.Context) vector.Inst {
	// The first two operations together may need fewer inputs than one does, if they share a mask.
	var absorbed []*ir.Node
	for _, candidates := range [][]*ir.Node{n.Args, n.Args[:1], n.Args[1:]} {
		tried := slices.DeleteFunc(slices.Clone(candidates), func(a *ir.Node) bool {
			return bitwise[a.Op] == nil || !c.SingleUse(a)
		})
		if len(tried) > 0 && len(logicInputs(n, tried)) == 3 {
			absorbed = tried
			break
		}
	}
	if absorbed == nil {
		return m.twoInputLogic(n)
	}

	inputs := logicInputs(n, absorbed)
	emit := func(o vector.Operands) {
		// The instruction's order is the overwritten operand, a register, and what may be memory.
		order := []int{o.Tied, (o.Tied + 1) % 3, (o.Tied + 2) % 3}
		if o.Uses[order[1]].Where != vector.InRegister {
			order[1], order[2] = order[2], order[1]
		}
		var table func(*ir.Node) uint8
		table = func(v *ir.Node) uint8 {
			if v == n || slices.Contains(absorbed, v) {
				return bitwise[v.Op](table(v.Args[0]), table(v.Args[1]))
			}
			i := slices.IndexFunc(order, func(i int) bool { return sameInput(inputs[i], v) })
			column := []uint8{0xF0, 0xCC, 0xAA}[i]
			if inputs[order[i]].Imm != v.Imm {
				return ^column
			}
			return column
		}
		m.op(spell("VPTERNLOG%", n.Width), []int{int(table(n))}, o.Uses[order[2]], o.Uses[order[1]], o.Def)
	}
	return vector.Inst{Uses: inputs, Tied: []int{0, 1, 2}, Memory: m.inMemory(n.Width, inputs, 0, 1, 2), Emit: emit}
}

// logicInputs returns the distinct inputs of n once the given operands are part of it.
func logicInputs(n *ir.Node, absorbed []*ir.Node) (inputs []*ir.Node) {
	for _, a := range n.Args {
		leaves := []*ir.Node{a}
		if slices.Contains(absorbed, a) {
			leaves = a.Args
		}
		for _, leaf := range leaves {
			if !slices.ContainsFunc(inputs, func(known *ir.Node) bool { return sameInput(known, leaf) }) {
				inputs = append(inputs, leaf)
			}
		}
	}
	return inputs
}

// sameInput reports whether a and b are one value, or constants that are each other's complement.
func sameInput(a, b *ir.Node) bool {
	return a == b || a.Op == ir.OpConst && b.Op == ir.OpConst && a.Width.Signed(a.Imm^b.Imm) == -1
}
