package x86

import (
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// store narrows, where it must, by moving the bytes of each granule to their final place and joining the two.
func (m avx2) store(n *ir.Node) vector.Selection {
	lane := n.Width.Bytes()
	if n.Size == lane {
		return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) { m.emit(m.resizingMove(n), m.operand(o.Uses[0]), m.element(n)) }}
	}
	const givesZero = 0x80
	perGranule, control := vector.GranuleBytes/lane*n.Size, make([]byte, 32)
	for i := range control {
		control[i] = givesZero
		if at := i%vector.GranuleBytes - i/vector.GranuleBytes*perGranule; 0 <= at && at < perGranule {
			control[i] = byte(at/n.Size*lane + at%n.Size)
		}
	}
	move := map[int]Mnemonic{4: "VMOVD", 8: "VMOVQ", 16: "VMOVUPS"}[2*perGranule]
	uses := []*ir.Node{n.Args[0], vector.Constant(n, ir.Table(control))}
	return vector.Selection{Uses: uses, Memory: []int{1}, Temps: 2, Emit: func(o vector.Operands) {
		first, second := low(o.Temps[0], 16), low(o.Temps[1], 16)
		m.op("VPSHUFB", nil, o.Uses[1], o.Uses[0], o.Temps[0])
		m.emit("VEXTRACTI128", Byte(1), m.operand(o.Temps[0]), second)
		m.emit("VPOR", second, first, first)
		m.emit(move, first, m.element(n))
	}}
}

func (m avx2) LoadWords(size int, from vector.Address) {
	dst, mask, loaded := vector.Place{}, vector.Place{Index: 1}, vector.Place{Index: 2}
	elements := vector.Lanes(ir.W32, 32, func(word int) int { return (from.Offset + 4*word) / size })
	m.emit("VMOVQ", scalars[vector.Count], low(mask, 16))
	m.emit("VPBROADCASTD", low(mask, 16), m.operand(mask))
	m.emit("VPCMPGTD", m.constant(elements), m.operand(mask), m.operand(mask))
	m.emit("VMASKMOVPS", m.address(from), m.operand(mask), m.operand(loaded))
	m.op("VBLENDVPS", nil, mask, loaded, dst, dst)
}

func (m avx2) gather(n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, Temps: 2, EarlyClobber: true, Emit: func(o vector.Operands) {
		index := m.gatherIndex(o.Uses[0], o.Temps[1])
		m.offsets = nil // as scratch may have held one
		m.op("VPCMPEQD", nil, o.Temps[0], o.Temps[0], o.Temps[0])
		m.op("VXORPS", nil, o.Def, o.Def, o.Def)
		m.emit(spell("VGATHER%#", n.Width), m.operand(o.Temps[0]), m.gatherFrom(n, index), m.operand(o.Def))
	}}
}

// gatherIndex returns a register with the indexes that a gather can use. QEMU 7 reads Y4 there as no index at all.
func (m avx2) gatherIndex(index, spare vector.Place) vector.Place {
	if index.Index != 4 {
		return index
	}
	m.Move(spare, index)
	return spare
}

// loadRecords reads the offsets from their spill slot, which is cheaper than extracting them from a register.
func (m avx2) loadRecords(n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, Spilled: true, Emit: func(o vector.Operands) {
		record := func(granule int) Memory {
			offset := m.offset(n, granule*vector.GranuleBytes/n.Width.Bytes()+n.Index, o.Uses[0])
			return Memory{poolBase, offset, 1, m.constant(n.Table).Offset}
		}
		m.emit("VMOVUPS", record(0), low(o.Def, vector.GranuleBytes))
		m.emit("VINSERTF128", Byte(1), record(1), m.operand(o.Def), m.operand(o.Def))
	}}
}

// offset returns a register with one lane of the offsets of n, which are in the frame. It is one that the loops have no use for.
func (m avx2) offset(n *ir.Node, lane int, place vector.Place) Register {
	load, at := Mnemonic("MOVL"), lane*n.Width.Bytes()
	if n.Op == opLoadRecordsByByte {
		load, at = "MOVBLZX", at+n.Shift/8
	}
	spare := []Register{scratch, scratch2, scalars[vector.Index]}
	if m.convention != vector.Native {
		spare = append(spare, block)
	}
	spare = append(spare, scalars[min(int(vector.Pointer(m.convention.Pointers(m.kernel))), len(scalars)):]...)
	i, held := m.offsets.Find(n.Args[0], at, len(spare))
	if !held {
		place.Index += at
		m.emit(load, m.operand(place), spare[i])
	}
	return spare[i]
}
