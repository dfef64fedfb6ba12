package x86

import (
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// widen converts one half of a vector. If that is an input, it reads the half from memory, which spares the shuffles.
func (m *machine) widen(n *ir.Node, c vector.Context) vector.Selection {
	half := m.target.Bytes / 2
	extract, convert := Mnemonic("VEXTRACTF128"), Mnemonic("VPMOVSXDQ")
	if m.target == AVX512 {
		extract = "VEXTRACTF64X4"
	}
	if n.Kind == ir.KindFloat {
		convert = "VCVTPS2PD"
	}
	if load := *n.Args[0]; load.Op == ir.OpLoad && load.Size == 4 && n.Kind == ir.KindFloat && !c.Partial {
		load.Offset += n.Index * half / load.Size
		return vector.Selection{Emit: func(o vector.Operands) { m.emit(convert, m.element(&load), m.operand(o.Def)) }}
	}
	return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
		source := o.Uses[0]
		if n.Index == 1 {
			m.emit(extract, Byte(1), m.operand(source), low(o.Def, half))
			source = o.Def
		}
		m.emit(convert, low(source, half), m.operand(o.Def))
	}}
}

// narrowEach converts each operand to half a vector, and joins those.
func (m *machine) narrowEach(n *ir.Node, convert, insert Mnemonic) vector.Selection {
	half := m.target.Bytes / 2
	return vector.Selection{Uses: n.Args, Temps: 1, Emit: func(o vector.Operands) {
		m.emit(convert, m.operand(o.Uses[1]), low(o.Temps[0], half))
		m.emit(convert, m.operand(o.Uses[0]), low(o.Def, half))
		m.emit(insert, Byte(1), low(o.Temps[0], half), m.operand(o.Def), m.operand(o.Def))
	}}
}

// float16 selects a conversion to or from Float16. The hardware's encodings are packed, as
// in memory: so a conversion absorbs its load or store, and otherwise packs or unpacks them.
func (m *machine) float16(n *ir.Node, c vector.Context) (vector.Selection, bool) {
	packed := func(p vector.Place) Register { return low(p, m.target.Bytes/2) }
	switch {
	case n.Op == ir.OpStore && n.Size == 2 && n.Args[0].Op == ir.OpToFloat16 && !c.Partial:
		return vector.Selection{Uses: n.Args[0].Args, Temps: 1, Emit: func(o vector.Operands) {
			m.emit("VCVTPS2PH", Byte(roundingControls[n.Args[0].Mode]), m.operand(o.Uses[0]), packed(o.Temps[0]))
			m.emit("VMOVUPS", packed(o.Temps[0]), m.element(n))
		}}, true
	case n.Op == ir.OpToFloat16:
		return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
			m.emit("VCVTPS2PH", Byte(roundingControls[n.Mode]), m.operand(o.Uses[0]), packed(o.Def))
			m.emit("VPMOVZXWD", packed(o.Def), m.operand(o.Def))
		}}, true
	case n.Op == ir.OpFromFloat16 && n.Args[0].Op == ir.OpLoad && n.Args[0].Size == 2 && !c.Partial:
		return vector.Selection{Emit: func(o vector.Operands) { m.emit("VCVTPH2PS", m.element(n.Args[0]), m.operand(o.Def)) }}, true
	case n.Op == ir.OpFromFloat16:
		return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
			if m.target == AVX512 {
				m.emit("VPMOVDW", m.operand(o.Uses[0]), packed(o.Def))
			} else {
				m.op("VPACKUSDW", nil, o.Uses[0], o.Uses[0], o.Def)
				m.op("VPERMPD", swapMiddle, o.Def, o.Def)
			}
			m.emit("VCVTPH2PS", packed(o.Def), m.operand(o.Def))
		}}, true
	}
	return vector.Selection{}, false
}

// resizingMove returns the instruction that moves lanes to or from memory, where they may be narrower.
func (m *machine) resizingMove(n *ir.Node) Mnemonic {
	lane, stored := sizeLetter("BWDQ", n.Width.Bytes()), sizeLetter("BWDQ", n.Size)
	switch {
	case n.Op == ir.OpStore && m.streaming != nil && m.streaming[n.Param]:
		return "VMOVNTPS"
	case lane == stored:
		return spell("VMOVU#", n.Width)
	case n.Op == ir.OpStore:
		return Mnemonic("VPMOV" + lane + stored)
	case m.kernel.Params[n.Param].Elem.Signed():
		return Mnemonic("VPMOVSX" + stored + lane)
	}
	return Mnemonic("VPMOVZX" + stored + lane)
}

func (m *machine) storeFirst(n *ir.Node) vector.Selection {
	bytes, name := n.Index*n.Size, Mnemonic("VMOVUPS")
	if bytes < vector.GranuleBytes {
		name = moveLane(bytes)
	}
	return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
		m.emit(name, low(o.Uses[0], max(bytes, vector.GranuleBytes)), m.element(n))
	}}
}

func (m *machine) splat(n *ir.Node) vector.Selection {
	name := map[int]Mnemonic{1: "VPBROADCASTB", 2: "VPBROADCASTW", 4: "VBROADCASTSS", 8: "VBROADCASTSD"}[n.Size]
	return vector.Selection{Emit: func(o vector.Operands) { m.emit(name, m.element(n), m.operand(o.Def)) }}
}
