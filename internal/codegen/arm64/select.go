package arm64

import (
	"fmt"
	"slices"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

var target = vector.Target{Name: "NEON", Bytes: 16, Vectors: firstTable, BlockLimit: 150, Rows: true, Lower: lower}

const (
	opTableBytes  = vector.OpMachine + iota // the bytes of Table that Args[0] names, or zero past its end
	opCopyLowWord                           // each lane's low word in both its halves
	opMulWords
)

func lower(n *ir.Node) *ir.Node {
	switch n.Op {
	case ir.OpNeg, ir.OpAbs, ir.OpToInt, ir.OpToFloat, ir.OpSar, ir.OpULess, ir.OpAnyBits, ir.OpFromFloat16:
		return nil
	case ir.OpToFloat16:
		if num.Rounding(n.Imm) == num.ToNearestEven {
			return nil
		}
	case ir.OpIMin, ir.OpIMax:
		if n.Width == ir.W32 {
			return nil
		}
	case ir.OpCopysign:
		// Selection goes bit by bit here.
		sign := vector.Constant(n, vector.Repeat(ir.NewTable(n.Width, n.Width.SignBit()), 16))
		return ir.Build(ir.OpSelect, n.Kind, 0, sign, n.Args[1], n.Args[0])
	case ir.OpLookup:
		if len(n.Table) > vector.MaxRegisterTable {
			return vector.Gather(n)
		}
		return lookUpBytes(n)
	}
	return ir.Expand(n)
}

// lookUpBytes turns an index into the numbers of its entry's bytes, and looks those up.
func lookUpBytes(n *ir.Node) *ir.Node {
	w := n.Width
	index := ir.And(ir.Int{Node: n.Args[0]}, n.Table.Len(w)-1).Node
	if w == ir.W64 {
		index = ir.Build(opCopyLowWord, ir.KindInt, 0, index, index)
	}
	stride := n.Graph.Const(index.Type, 0x0101010101010101*uint64(w.Bytes()))
	bytes := ir.Or(ir.Int{Node: ir.Build(opMulWords, ir.KindInt, 0, index, stride)}, uint64(0x0706050403020100))
	look := func(table ir.Table, bytes ir.Int) ir.Int {
		attrs := ir.Attrs{Op: opTableBytes, Type: index.Type, Table: vector.Repeat(table, 16)}
		return ir.Int{Node: n.Graph.Add(attrs, bytes.Node)}
	}
	if len(n.Table) <= 64 {
		return ir.FromBits(look(n.Table, bytes)).Node
	}
	return ir.FromBits(ir.Or(look(n.Table[:64], bytes), look(n.Table[64:], ir.Xor(bytes, uint64(0x4040404040404040))))).Node
}

// These instructions take the operands of their nodes: in order, reversed, or as 32-bit words.
var (
	inOrder = map[ir.Op]string{
		ir.OpAdd: "fadd", ir.OpSub: "fsub", ir.OpMul: "fmul", ir.OpDiv: "fdiv", ir.OpSqrt: "fsqrt",
		ir.OpAbs: "fabs", ir.OpNeg: "fneg", ir.OpEqual: "fcmeq", ir.OpToInt: "fcvtzs", ir.OpToFloat: "scvtf",
		ir.OpIAdd: "add", ir.OpISub: "sub", ir.OpIMin: "smin", ir.OpIMax: "smax", ir.OpIEqual: "cmeq", ir.OpAnyBits: "cmtst",
		ir.OpShl: "shl", ir.OpShr: "ushr", ir.OpSar: "sshr",
		ir.OpAnd: "and", ir.OpOr: "orr", ir.OpXor: "eor", ir.OpAndNot: "bic", ir.OpNot: "mvn",
	}
	reversed = map[ir.Op]string{ir.OpLess: "fcmgt", ir.OpLessEq: "fcmge", ir.OpILess: "cmgt", ir.OpULess: "cmhi"}
	onWords  = map[ir.Op]string{vector.OpUMaxWords: "umax", opCopyLowWord: "trn1", opMulWords: "mul"}

	// byImm has one instruction for each Imm.
	byImm = map[ir.Op][]string{
		ir.OpRound:       {num.ToNearestEven: "frintn", num.ToZero: "frintz", num.ToNegativeInf: "frintm", num.ToPositiveInf: "frintp"},
		vector.OpUnzip:   {"uzp1", "uzp2"},
		vector.OpZipRows: {"zip1", "zip2"},
		vector.OpZip:     {"zip1", "zip2"},
	}
)

func (m *machine) Select(n *ir.Node, _ vector.Context) vector.Inst {
	plain := func(name string, w ir.Width, uses ...*ir.Node) vector.Inst {
		return vector.Inst{Uses: uses, Emit: func(o vector.Operands) {
			m.word(name, w, int(n.Imm), append([]vector.Place{o.Def}, o.Uses...)...)
		}}
	}
	switch {
	case inOrder[n.Op] != "":
		return plain(inOrder[n.Op], n.Width, n.Args...)
	case reversed[n.Op] != "":
		return plain(reversed[n.Op], n.Width, n.Args[1], n.Args[0])
	case onWords[n.Op] != "":
		return plain(onWords[n.Op], ir.W32, n.Args...)
	case byImm[n.Op] != nil:
		return plain(byImm[n.Op][n.Imm], n.Width, n.Args...)
	}
	switch n.Op {
	case ir.OpLoad:
		return m.load(n)
	case ir.OpStore:
		return m.store(n)
	case ir.OpFMA:
		return m.fma(n)
	case ir.OpSelect:
		return vector.Inst{Uses: n.Args, Tied: []int{2, 1, 0}, Emit: func(o vector.Operands) {
			mask, yes, no := o.Uses[0], o.Uses[1], o.Uses[2]
			sources := [][]vector.Place{{yes, no}, {no, mask}, {yes, mask}}[o.Tied]
			m.word([]string{"bsl", "bif", "bit"}[o.Tied], n.Width, 0, o.Def, sources[0], sources[1])
		}}
	case ir.OpFromFloat16, ir.OpToFloat16:
		steps := map[ir.Op][2]string{ir.OpFromFloat16: {"xtn", "fcvtl.h"}, ir.OpToFloat16: {"fcvtn.h", "uxtl.h"}}[n.Op]
		return vector.Inst{Uses: n.Args, Emit: func(o vector.Operands) {
			m.word(steps[0], n.Width, 0, o.Def, o.Uses[0])
			m.word(steps[1], n.Width, 0, o.Def, o.Def)
		}}
	case vector.OpRows:
		return m.row(n)
	case opTableBytes:
		return m.tableBytes(n)
	case ir.OpLookup:
		return m.gather(n)
	case vector.OpWiden:
		if n.Kind == ir.KindFloat {
			return plain([]string{"fcvtl", "fcvtl2"}[n.Imm], n.Width, n.Args...)
		}
		return plain([]string{"sxtl", "sxtl2"}[n.Imm], n.Width, n.Args...)
	case vector.OpNarrow:
		if n.Kind != ir.KindFloat {
			return plain("uzp1", ir.W32, n.Args...)
		}
		return vector.Inst{Uses: n.Args, EarlyClobber: true, Emit: func(o vector.Operands) {
			m.word("fcvtn", n.Width, 0, o.Def, o.Uses[0])
			m.word("fcvtn2", n.Width, 0, o.Def, o.Uses[1])
		}}
	}
	panic(fmt.Sprintf("neon: no instruction for operation %d", n.Op))
}

// fma absorbs a negated factor. It always overwrites the addend.
func (m *machine) fma(n *ir.Node) vector.Inst {
	uses, subtract := slices.Clone(n.Args), false
	for i, u := range uses[:2] {
		if u.Op == ir.OpNeg {
			uses[i], subtract = u.Args[0], !subtract
		}
	}
	return vector.Inst{Uses: uses, Tied: []int{2}, Emit: func(o vector.Operands) {
		m.word(map[bool]string{false: "fmla", true: "fmls"}[subtract], n.Width, 0, o.Def, o.Uses[0], o.Uses[1])
	}}
}
