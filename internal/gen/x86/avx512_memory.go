package x86

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/devmath-go/devmath/internal/gen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// tailMask masks the loads and stores of the general loop.
var tailMask = reg.K7

// activeParts holds a bit for each part that may be touched, for elements of one part and of two.
var activeParts = []reg.GPPhysical{1: scalars[vector.Index], 2: scratch2}

// A maskSource says which bits of activeParts a mask was taken from.
type maskSource struct{ parts, offset int }

func (m *avx512) LimitLanes(limit bool) {
	for parts := 1; parts <= 2; parts++ {
		switch {
		case !slices.ContainsFunc(m.kernel.Params, func(p ir.Param) bool { return p.Elem.Parts() == parts }):
		case limit:
			m.emit("IMUL3Q", operand.I32(parts), scalars[vector.Count], scratch)
			m.emit("BZHIQ", scratch, activeParts[parts], activeParts[parts])
		default:
			m.emit("MOVQ", operand.I32(-1), activeParts[parts])
		}
	}
}

// maskFor returns the mask for a partial load or store.
func (m *avx512) maskFor(n *ir.Node) operand.Op {
	source := maskSource{m.kernel.Params[n.Param].Elem.Parts(), int(n.Imm)}
	if m.loadedMask == nil || *m.loadedMask != source {
		bits := activeParts[source.parts]
		if source.offset > 0 {
			m.emit("RORXQ", operand.U8(source.offset), bits, scratch)
			bits = scratch
		}
		m.emit("KMOVW", bits, tailMask)
		m.loadedMask = &source
	}
	return tailMask
}

// resizingMove returns the instruction that moves lanes to or from memory, where they may be narrower.
func (m *machine) resizingMove(n *ir.Node) string {
	letters := map[int]string{1: "B", 2: "W", 4: "D", 8: "Q"}
	lane, stored := letters[n.Width.Bytes()], letters[m.kernel.Params[n.Param].Elem.PartSize()]
	switch {
	case lane == stored:
		return spell("VMOVU#", n.Width)
	case n.Op == ir.OpLoad:
		return "VPMOVSX" + stored + lane
	}
	return "VPMOV" + lane + stored
}

func (m *avx512) access(n *ir.Node, partial bool) vector.Inst {
	inst := vector.Inst{Uses: n.Args}
	if partial && n.Op == ir.OpLoad {
		inst.Uses, inst.Tied = []*ir.Node{vector.Padding(n.Graph, n.Type)}, []int{0}
	}
	inst.Emit = func(o vector.Operands) {
		operands := []operand.Op{m.element(n), m.operand(o.Def)}
		if n.Op == ir.OpStore {
			operands = []operand.Op{m.operand(o.Uses[0]), m.element(n)}
		}
		if partial {
			operands = slices.Insert(operands, 1, m.maskFor(n))
		}
		m.emit(m.resizingMove(n), operands...)
	}
	return inst
}
