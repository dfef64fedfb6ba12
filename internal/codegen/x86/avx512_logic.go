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

// logic does in one VPTERNLOG a bit operation and those among its operands, if they have three inputs in all.
func (m avx512) logic(n *ir.Node, c vector.Context) vector.Selection {
	if left := rotation(n); left != nil {
		return m.plain(form{name: "VPROL%", immediates: []int{left.Shift}}, n.Width, left.Args[0])
	}
	// Both operands together may need no more inputs than one does, if they share one.
	for _, candidates := range [][]*ir.Node{n.Args, n.Args[:1], n.Args[1:]} {
		absorbed := slices.DeleteFunc(slices.Clone(candidates), func(a *ir.Node) bool {
			return bitwise[a.Op] == nil || !c.SingleUse(a) || rotation(a) != nil
		})
		if inputs := logicInputs(n, absorbed); len(inputs) == 3 {
			return m.ternaryLogic(n, absorbed, inputs)
		}
	}
	return m.twoInputLogic(n)
}

// rotation returns the shift to the left, if n is x<<k | x>>(width-k).
func rotation(n *ir.Node) *ir.Node {
	for i := 0; n.Op == ir.OpOr && i < 2; i++ {
		left, right := n.Args[i], n.Args[1-i]
		if left.Op == ir.OpShl && right.Op == ir.OpShr && left.Args[0] == right.Args[0] && left.Shift+right.Shift == int(n.Width) {
			return left
		}
	}
	return nil
}

func (m avx512) ternaryLogic(n *ir.Node, absorbed, inputs []*ir.Node) vector.Selection {
	return vector.Selection{Uses: inputs, Tied: []int{0, 1, 2}, Memory: []int{0, 1, 2}, Emit: func(o vector.Operands) {
		// The instruction's order is the overwritten operand, a register, and what may be memory.
		order := []int{o.Tied, (o.Tied + 1) % 3, (o.Tied + 2) % 3}
		if o.Uses[order[1]].Where != vector.InRegister {
			order[1], order[2] = order[2], order[1]
		}
		// Its immediate is the truth table: the operations, done on the tables of the three operands.
		operandTables := [...]uint8{0xF0, 0xCC, 0xAA}
		var table func(*ir.Node) uint8
		table = func(v *ir.Node) uint8 {
			if v == n || slices.Contains(absorbed, v) {
				return bitwise[v.Op](table(v.Args[0]), table(v.Args[1]))
			}
			i := slices.IndexFunc(order, func(i int) bool { return sameInput(inputs[i], v) })
			if inputs[order[i]] != v {
				return ^operandTables[i]
			}
			return operandTables[i]
		}
		m.op(spell("VPTERNLOG%", n.Width), []int{int(table(n))}, o.Uses[order[2]], o.Uses[order[1]], o.Def)
	}}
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
	return a == b || a.Op == ir.OpConst && b.Op == ir.OpConst && a.Width.Signed(a.Bits^b.Bits) == -1
}
