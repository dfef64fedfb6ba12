package x86

import (
	"fmt"
	"math/bits"

	"github.com/mmcloughlin/avo/operand"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

var avx2Target = vector.Target{Name: "AVX2", Bytes: 32, Vectors: 16, BlockLimit: 200, Rows: true, Lower: lowerAVX2}

type avx2 struct {
	*machine
	offsets vector.HeldLanes
}

const (
	opPermuteWords = vector.OpMachine + iota // the 32-bit words of Args[1] that Args[0] names
	opBlendSign                              // Args[1] where Args[0] is negative, else Args[2]
	opCopyLowWord                            // each lane's low word in both its halves
)

func lowerAVX2(n *ir.Node) *ir.Node {
	switch n.Op {
	case ir.OpNeg, ir.OpMin, ir.OpMax, ir.OpUnordered, ir.OpFromFloat16, ir.OpToFloat16:
		return nil
	case ir.OpToInt, ir.OpToFloat, ir.OpSar, ir.OpIMin, ir.OpIMax:
		if n.Width == ir.W32 {
			return nil
		}
	case ir.OpULess:
		if limit := n.Args[1]; n.Width == ir.W32 && limit.Op == ir.OpConst {
			// This negation cancels the one that a test for rare lanes has.
			largest := ir.Int{Node: ir.Build(vector.OpUMaxWords, ir.KindInt, 0, n.Args...)}
			return ir.IEqual(largest, ir.Int{Node: n.Args[0]}).Not().Node
		}
	case ir.OpLookup:
		if len(n.Table) > vector.MaxRegisterTable {
			return vector.Gather(n)
		}
		return permuteAndBlend(n, n.Table)
	}
	return ir.Expand(n)
}

// permuteAndBlend looks up in each 32 bytes of the table, and picks by the index's higher bits.
func permuteAndBlend(n *ir.Node, table ir.Table) *ir.Node {
	index := ir.Int{Node: n.Args[0]}
	if half := len(table) / 2; half >= 32 {
		bit := bits.Len(uint(table.Len(n.Width))) - 2
		sign := ir.Shl(index, int(n.Width)-1-bit)
		low := permuteAndBlend(n, table[:half])
		return ir.Build(opBlendSign, n.Kind, 0, sign.Node, permuteAndBlend(n, table[half:]), low)
	}
	if n.Width == ir.W64 {
		index = ir.Or(ir.Int{Node: ir.Build(opCopyLowWord, ir.KindInt, 0, ir.Shl(index, 1).Node)}, uint64(1<<32))
	}
	return ir.Build(opPermuteWords, n.Kind, 0, index.Node, vector.Constant(n, vector.Repeat(table, 32)))
}

func (m *avx2) Test(mask vector.Place) { m.op("VTESTPS", nil, mask, mask) }

func (m *avx2) Select(n *ir.Node, c vector.Context) vector.Inst {
	if inst, ok := m.common(n, c); ok {
		return inst
	}
	if f, ok := commonForm(n, "VROUND#"); ok {
		return m.plain(f, n.Width, n.Args...)
	}
	switch n.Op {
	case ir.OpLoad:
		return vector.Inst{Emit: func(o vector.Operands) { m.emit(m.resizingMove(n), m.element(n), m.operand(o.Def)) }}
	case ir.OpStore:
		return m.store(n)
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot:
		return m.twoInputLogic(n)
	case ir.OpNot:
		return m.plain(form{name: "VXOR#"}, n.Width, n.Args[0], n.Graph.Const(ir.Type{Kind: ir.KindInt, Width: n.Width}, 1<<64-1))
	case ir.OpILess:
		return m.plain(form{name: "VPCMPGT%"}, n.Width, n.Args[1], n.Args[0])
	case ir.OpIEqual:
		return m.plain(form{name: "VPCMPEQ%"}, n.Width, n.Args...)
	case ir.OpSelect, opBlendSign:
		return vector.Inst{Uses: n.Args, Memory: m.inMemory(n.Width, n.Args, 1), Emit: func(o vector.Operands) {
			m.op(spell("VBLENDV#", n.Width), nil, o.Uses[0], o.Uses[1], o.Uses[2], o.Def)
		}}
	case opPermuteWords:
		return m.plain(form{name: "VPERMPS"}, n.Width, n.Args...)
	case opCopyLowWord:
		return m.plain(form{name: "VMOVSLDUP"}, n.Width, n.Args...)
	case ir.OpLookup:
		return m.gather(n)
	case vector.OpRows:
		return m.rows(n)
	case vector.OpZipRows:
		// The integer forms have twice the ports on Intel's cores.
		return m.plain(form{name: []string{"VPUNPCKL", "VPUNPCKH"}[n.Imm] + ir.ByWidth(n.Width, "DQ", "QDQ")}, n.Width, n.Args...)
	case vector.OpWiden:
		return m.widen(n)
	case vector.OpNarrow:
		return m.narrow(n)
	case vector.OpUnzip:
		return m.unzip(n, int(n.Imm))
	case vector.OpZip:
		return m.zip(n)
	}
	panic(fmt.Sprintf("x86: no AVX2 instruction for operation %d", n.Op))
}

func (m *avx2) gather(n *ir.Node) vector.Inst {
	return vector.Inst{Uses: n.Args, Temps: 2, EarlyClobber: true, Emit: func(o vector.Operands) {
		index := o.Uses[0]
		if index.Index == 4 { // QEMU 7 reads Y4 here as no index at all
			index = o.Temps[1]
			m.Move(index, o.Uses[0])
		}
		m.offsets = nil
		m.op("VPCMPEQD", nil, o.Temps[0], o.Temps[0], o.Temps[0])
		m.op("VXORPS", nil, o.Def, o.Def, o.Def)
		m.emit(spell("VGATHER%#", n.Width), m.operand(o.Temps[0]), m.tableAddress(n, index), m.operand(o.Def))
	}}
}

func (m *avx2) LoadWords(size int, from vector.Address) {
	dst, mask, loaded := vector.Place{}, vector.Place{Index: 1}, vector.Place{Index: 2}
	elements := vector.Lanes(ir.W32, 32, func(word int) int { return (from.Offset + 4*word) / size })
	m.emit("VMOVQ", scalars[vector.Count], sized(mask, 16))
	m.emit("VPBROADCASTD", sized(mask, 16), m.operand(mask))
	m.emit("VPCMPGTD", operand.Mem{Base: poolBase, Disp: m.pool.Offset(elements, poolCell)}, m.operand(mask), m.operand(mask))
	m.emit("VMASKMOVPS", address(from), m.operand(mask), m.operand(loaded))
	m.op("VBLENDVPS", nil, mask, loaded, dst, dst)
}

// swapMiddle is the VPERMPD that mends a shuffle made within each 128-bit half.
var swapMiddle = []int{0b11_01_10_00}

func (m *avx2) unzip(n *ir.Node, part int) vector.Inst {
	return vector.Inst{Uses: n.Args, Emit: func(o vector.Operands) {
		pick := ir.ByWidth(n.Width, []int{0b10_00_10_00, 0b11_01_11_01}, []int{0b0000, 0b1111})[part]
		m.op(spell("VSHUF#", n.Width), []int{pick}, o.Uses[1], o.Uses[0], o.Def)
		m.op("VPERMPD", swapMiddle, o.Def, o.Def)
	}}
}

func (m *avx2) zip(n *ir.Node) vector.Inst {
	return vector.Inst{Uses: n.Args, Temps: 1, Emit: func(o vector.Operands) {
		m.op("VPERMPD", swapMiddle, o.Uses[1], o.Temps[0])
		m.op("VPERMPD", swapMiddle, o.Uses[0], o.Def)
		m.op(spell([]string{"VUNPCKL#", "VUNPCKH#"}[n.Imm], n.Width), nil, o.Temps[0], o.Def, o.Def)
	}}
}

func (m *avx2) narrow(n *ir.Node) vector.Inst {
	if n.Kind != ir.KindFloat {
		return m.unzip(n, 0)
	}
	return vector.Inst{Uses: n.Args, Temps: 1, Emit: func(o vector.Operands) {
		m.emit("VCVTPD2PSY", m.operand(o.Uses[1]), sized(o.Temps[0], 16))
		m.emit("VCVTPD2PSY", m.operand(o.Uses[0]), sized(o.Def, 16))
		m.emit("VINSERTF128", operand.U8(1), sized(o.Temps[0], 16), m.operand(o.Def), m.operand(o.Def))
	}}
}

// store narrows, where it must, by moving each half's bytes to their final place and joining them.
func (m *avx2) store(n *ir.Node) vector.Inst {
	size, lane := vector.StoredSize(m.kernel, n), n.Width.Bytes()
	if size == lane {
		return vector.Inst{Uses: n.Args, Emit: func(o vector.Operands) { m.emit(m.resizingMove(n), m.operand(o.Uses[0]), m.element(n)) }}
	}
	perHalf := 16 / lane * size
	control := make([]byte, 32)
	for i := range control {
		control[i] = 0x80 // gives zero
		if at := i%16 - i/16*perHalf; 0 <= at && at < perHalf {
			control[i] = byte(at/size*lane + at%size)
		}
	}
	uses := []*ir.Node{n.Args[0], vector.Constant(n, ir.Table(control))}
	return vector.Inst{Uses: uses, Memory: []int{1}, Temps: 2, Emit: func(o vector.Operands) {
		low, high := sized(o.Temps[0], 16), sized(o.Temps[1], 16)
		m.op("VPSHUFB", nil, o.Uses[1], o.Uses[0], o.Temps[0])
		m.emit("VEXTRACTI128", operand.U8(1), m.operand(o.Temps[0]), high)
		m.emit("VPOR", high, low, low)
		m.emit(map[int]string{4: "VMOVD", 8: "VMOVQ", 16: "VMOVUPS"}[2*perHalf], low, m.element(n))
	}}
}
