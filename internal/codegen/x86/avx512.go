package x86

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

var avx512Target = vector.Target{Name: "AVX512", Bytes: 64, Vectors: 32, Masks: 5, BlockLimit: 280, Lower: lowerAVX512, Sqrt: sqrtByFMA}

type avx512 struct{ *machine }

func lowerAVX512(n *ir.Node) *ir.Node {
	switch {
	case n.Op == ir.OpAbs || n.Op == ir.OpCopysign:
		return ir.Expand(n)
	case n.Op == ir.OpSelect && n.Args[0].Op == ir.OpNot && n.Args[0].Args[0].Args[0].Kind == ir.KindMask:
		// Only a comparison is negated for free.
		return ir.Expand(n)
	case n.Op == ir.OpScaleNormal:
		return ir.Build(ir.OpScale, n.Kind, 0, n.Args[:2]...)
	case n.Op == ir.OpLookup && len(n.Table) > vector.MaxRegisterTable:
		return vector.Gather(n)
	}
	return nil
}

var avx512Forms = map[ir.Op]form{
	opEstimateRsqrt: {name: "VRSQRT14#"},
	ir.OpScale:      {name: "VSCALEF#"},
	ir.OpExponent:   {name: "VGETEXP#"},
	ir.OpMantissa:   {name: "VGETMANT#", immediates: []int{4}}, // in [1, 2), positive
}

func avx512Form(n *ir.Node) (form, bool) {
	if f, ok := avx512Forms[n.Op]; ok {
		return f, true
	}
	if n.Op == ir.OpExtreme {
		const signOfChosen = 4
		return form{name: "VRANGE#", immediates: []int{signOfChosen | int(n.Imm)}}, true
	}
	return commonForm(n, "VRNDSCALE#")
}

var intPredicates = map[ir.Op][2]form{
	ir.OpILess:   {{name: "VPCMP%", immediates: []int{1}}, {name: "VPCMP%", immediates: []int{5}}},
	ir.OpULess:   {{name: "VPCMPU%", immediates: []int{1}}, {name: "VPCMPU%", immediates: []int{5}}},
	ir.OpIEqual:  {{name: "VPCMP%", immediates: []int{0}}, {name: "VPCMP%", immediates: []int{4}}},
	ir.OpAnyBits: {{name: "VPTESTM%"}, {name: "VPTESTNM%"}},
}

var roundingSuffixes = []string{num.ToZero: ".RZ_SAE", num.ToNegativeInf: ".RD_SAE", num.ToPositiveInf: ".RU_SAE"}

func (m *avx512) Test(mask vector.Place) { m.op("KORTESTW", nil, mask, mask) }

func (m *avx512) Select(n *ir.Node, c vector.Context) vector.Inst {
	if inst, ok := m.common(n, c); ok {
		return inst
	}
	if f, ok := avx512Form(n); ok {
		return m.plain(f, n.Width, n.Args...)
	}
	if n.Kind == ir.KindMask {
		return m.mask(n, c)
	}
	switch n.Op {
	case ir.OpLoad, ir.OpStore:
		return m.access(n, c.Partial)
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot:
		return m.logic(n, c)
	case ir.OpSelect:
		return m.blend(n, c)
	case ir.OpDirected:
		inst := m.plain(form{name: commonForms[n.Base].name + roundingSuffixes[n.Imm]}, n.Width, n.Args...)
		if n.Base == ir.OpFMA {
			inst = m.fma(n, roundingSuffixes[n.Imm])
		}
		inst.Memory = nil
		return inst
	case ir.OpLookup:
		return m.lookup(n)
	case vector.OpWiden:
		return m.widen(n)
	case vector.OpNarrow:
		return m.narrow(n)
	case vector.OpUnzip:
		return m.shuffle(n, func(i int) int { return 2*i + int(n.Imm) })
	case vector.OpZip:
		lanes := 64 / n.Width.Bytes()
		return m.shuffle(n, func(i int) int { return i%2*lanes + int(n.Imm)*lanes/2 + i/2 })
	}
	panic(fmt.Sprintf("x86: no AVX-512 instruction for operation %d", n.Op))
}

// mask makes a conjunction by comparing under a write mask, where it can.
func (m *avx512) mask(n *ir.Node, c vector.Context) vector.Inst {
	if inst, ok := m.comparison(underNot(n)); ok {
		return inst
	}
	for i := range 2 {
		if n.Op != ir.OpAnd && (n.Op != ir.OpAndNot || i == 0) || !c.SingleUse(n.Args[i]) {
			continue
		}
		test, opposite := underNot(n.Args[i])
		if n.Op == ir.OpAndNot {
			opposite = 1 - opposite
		}
		if inst, ok := m.comparison(test, opposite); ok {
			inst.Uses = append(slices.Clip(inst.Uses), n.Args[1-i])
			return inst
		}
	}
	return m.maskLogic(n)
}

func (m *avx512) comparison(test *ir.Node, opposite int) (vector.Inst, bool) {
	if forms, ok := intPredicates[test.Op]; ok {
		return m.plain(forms[opposite], test.Width, test.Args...), true
	}
	return m.floatComparison(test, opposite)
}

// maskLogic works on mask registers, in which the bits above the last lane stay clear.
func (m *avx512) maskLogic(n *ir.Node) vector.Inst {
	return vector.Inst{Uses: n.Args, Emit: func(o vector.Operands) {
		a, b := o.Uses[0], o.Uses[len(o.Uses)-1]
		switch size := ir.ByWidth(n.Width, "W", "B"); {
		case n.Op == ir.OpNot:
			m.op("KNOT"+size, nil, a, o.Def)
		case n.Op == vector.OpNarrow:
			m.op("KUNPCKBW", nil, a, b, o.Def)
		case n.Op == vector.OpWiden && n.Imm == 0:
			m.op("KMOVB", nil, a, o.Def)
		case n.Op == vector.OpWiden:
			m.op("KSHIFTRW", []int{8}, a, o.Def)
		default:
			m.op(map[ir.Op]string{ir.OpAnd: "KANDW", ir.OpOr: "KORW", ir.OpXor: "KXORW", ir.OpAndNot: "KANDNW"}[n.Op], nil, a, b, o.Def)
		}
	}}
}

// blend selects by a write mask: on the instruction that computes the true arm, if it can.
func (m *avx512) blend(n *ir.Node, c vector.Context) vector.Inst {
	mask, yes, no := n.Args[0], n.Args[1], n.Args[2]
	f, ok := avx512Form(yes)
	args := yes.Args
	if !ok || !c.SingleUse(yes) {
		f, args = form{name: "VBLENDM#"}, []*ir.Node{no, yes}
	}
	inst := m.plain(f, n.Width, args...)
	inst.Uses = append(slices.Clip(args), mask)
	if f.name != "VBLENDM#" {
		inst.Uses = append(inst.Uses, no)
		inst.Tied = []int{len(inst.Uses) - 1}
	}
	return inst
}

func (m *avx512) lookup(n *ir.Node) vector.Inst {
	index := n.Args[0]
	switch {
	case len(n.Table) <= 64:
		return m.plain(form{name: "VPERM#"}, n.Width, index, vector.Constant(n, vector.Repeat(n.Table, 64)))
	case len(n.Table) == 128:
		return m.permute(n, index, vector.Constant(n, n.Table[:64]), vector.Constant(n, n.Table[64:]))
	}
	return vector.Inst{Uses: n.Args, EarlyClobber: true, Emit: func(o vector.Operands) {
		m.emit("KXNORW", reg.K0, reg.K0, scratchMask)
		m.op("VXORPS", nil, o.Def, o.Def, o.Def)
		m.emit(spell("VGATHER%#", n.Width), m.tableAddress(n, o.Uses[0]), scratchMask, m.operand(o.Def))
	}}
}

// permute picks lanes from two vectors. It overwrites the index or the first vector.
func (m *avx512) permute(n, index, low, high *ir.Node) vector.Inst {
	uses := []*ir.Node{index, low, high}
	return vector.Inst{Uses: uses, Tied: []int{0, 1}, Memory: m.inMemory(n.Width, uses, 2), Emit: func(o vector.Operands) {
		m.op(spell([]string{"VPERMI2#", "VPERMT2#"}[o.Tied], n.Width), nil, o.Uses[2], o.Uses[1-o.Tied], o.Def)
	}}
}

func (m *avx512) shuffle(n *ir.Node, source func(lane int) int) vector.Inst {
	return m.permute(n, vector.Constant(n, vector.Lanes(n.Width, 64, source)), n.Args[0], n.Args[1])
}

func (m *avx512) narrow(n *ir.Node) vector.Inst {
	if n.Kind == ir.KindInt && n.Args[1].Op != ir.OpConst {
		return m.shuffle(n, func(i int) int { return 2 * i })
	}
	name := map[ir.Kind]string{ir.KindFloat: "VCVTPD2PS", ir.KindInt: "VPMOVQD"}[n.Kind]
	return vector.Inst{Uses: n.Args, Temps: 1, Emit: func(o vector.Operands) {
		m.emit(name, m.operand(o.Uses[1]), sized(o.Temps[0], 32))
		m.emit(name, m.operand(o.Uses[0]), sized(o.Def, 32))
		m.emit("VINSERTF64X4", operand.U8(1), sized(o.Temps[0], 32), m.operand(o.Def), m.operand(o.Def))
	}}
}

// widen converts one half of a vector, on either instruction set.
func (m *machine) widen(n *ir.Node) vector.Inst {
	half := m.target.Bytes / 2
	return vector.Inst{Uses: n.Args, Emit: func(o vector.Operands) {
		source := o.Uses[0]
		if n.Imm == 1 {
			extract := map[int]string{32: "VEXTRACTF64X4", 16: "VEXTRACTF128"}[half]
			m.emit(extract, operand.U8(1), m.operand(source), sized(o.Def, half))
			source = o.Def
		}
		name := "VPMOVSXDQ"
		if n.Kind == ir.KindFloat {
			name = "VCVTPS2PD"
		}
		m.emit(name, sized(source, half), m.operand(o.Def))
	}}
}
