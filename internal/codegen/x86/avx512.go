package x86

import (
	"slices"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// AVX512 is the target for CPUs with AVX-512 F, DQ, BW and VL, and BMI2.
var AVX512 = &vector.Target{Name: "AVX512", Bytes: 64, Vectors: 32, Masks: 5, BlockLimit: 280, Tolerates: true, Lower: lowerAVX512, Sqrt: sqrtByFMA, WidestSqrt: ir.W64}

type avx512 struct{ *machine }

func lowerAVX512(n *ir.Node) *ir.Node {
	switch {
	case n.Op == ir.OpAbs || n.Op == ir.OpCopysign || n.Op == ir.OpMulHigh:
		return ir.Expand(n)
	case n.Op == ir.OpSelect && n.Args[0].Op == ir.OpNot && !isComparison(n.Args[0].Args[0]):
		// Only a comparison is negated for free. For any other mask, the arms change places.
		return ir.Expand(n)
	case n.Op == ir.OpScaleNormal:
		return ir.Build(ir.OpScale, n.Kind, n.Args[:2]...)
	case n.Op == ir.OpLookup && len(n.Table) > vector.MaxRegisterTable:
		return vector.Gather(n)
	}
	return nil
}

func isComparison(mask *ir.Node) bool {
	return len(mask.Args) > 0 && mask.Args[0].Kind&ir.AnyNumber != 0
}

// The immediates of VRANGE are 0 to 3 for the four extremes, plus 4 to keep the sign of the one that is chosen.
var avx512Forms = map[ir.Op]form{
	opEstimateRsqrt:        {name: "VRSQRT14#"},
	ir.OpScale:             {name: "VSCALEF#"},
	ir.OpExponent:          {name: "VGETEXP#"},
	ir.OpNormalExponent:    {name: "VGETEXP#"},
	ir.OpMantissa:          {name: "VGETMANT#", immediates: []int{4}}, // in [1, 2), positive
	ir.OpLeast:             {name: "VRANGE#", immediates: []int{4}},
	ir.OpGreatest:          {name: "VRANGE#", immediates: []int{5}},
	ir.OpLeastMagnitude:    {name: "VRANGE#", immediates: []int{6}},
	ir.OpGreatestMagnitude: {name: "VRANGE#", immediates: []int{7}},
}

func (m avx512) formOf(n *ir.Node) (form, bool) {
	if f, ok := avx512Forms[n.Op]; ok {
		return f, true
	}
	return m.machine.formOf(n)
}

func (m avx512) Select(n *ir.Node, c vector.Context) vector.Selection {
	if s, ok := m.common(n, c); ok {
		return s
	}
	if f, ok := m.formOf(n); ok {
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
	case ir.OpFMARounded:
		return m.fma(n)
	case ir.OpAddRounded, ir.OpMulRounded, ir.OpDivRounded, ir.OpSqrtRounded:
		nearest, _ := n.Op.Nearest()
		return m.plain(form{name: commonForms[nearest].name, rounding: n.Mode}, n.Width, n.Args...)
	case ir.OpLookup:
		return m.lookup(n)
	case vector.OpGather:
		return m.gather(n)
	case vector.OpFetchLanes:
		return m.fetch(n)
	case vector.OpNarrow:
		return m.narrow(n)
	case vector.OpShuffle:
		return m.shuffle(n)
	case vector.OpUnzip:
		return m.pickLanes(n, func(i int) int { return 2*i + n.Index })
	case vector.OpZip:
		lanes := AVX512.Lanes(n.Width)
		return m.pickLanes(n, func(i int) int { return i%2*lanes + n.Index*lanes/2 + i/2 })
	}
	panic("x86: no AVX-512 instruction for " + n.Op.String())
}

// blend selects by a write mask: on the instruction that computes the true arm, if it can.
func (m avx512) blend(n *ir.Node, c vector.Context) vector.Selection {
	mask, yes, no := n.Args[0], n.Args[1], n.Args[2]
	if (m.convention == vector.Native || !c.Partial) && ir.Uncanonical(ir.Float{Node: n}).Node != n && c.SingleUse(mask) {
		return m.canonical(n)
	}
	// VPMAXUD has 32-bit lanes at any width, which the mask would not fit.
	if f, ok := m.formOf(yes); ok && c.SingleUse(yes) && yes.Op != vector.OpMaxWords {
		s := m.plain(f, n.Width, yes.Args...)
		s.Uses = slices.Concat(yes.Args, []*ir.Node{mask, no})
		s.Tied = []int{len(s.Uses) - 1}
		return s
	}
	s := m.plain(form{name: "VBLENDM#"}, n.Width, no, yes)
	s.Uses = append(s.Uses, mask)
	return s
}

// canonical selects ir.Canonical as one instruction, which replaces the NaN in its result's
// register by any operand that is no NaN. The general loop of a shipped kernel has it only as a rare path, and does without.
func (m avx512) canonical(n *ir.Node) vector.Selection {
	// Four bits for each class of operand, the two kinds of NaN first: 0 keeps the register, and 1 takes the operand.
	choices := n.Graph.Const(ir.Type{Kind: ir.KindInt, Width: n.Width}, 0x11111100)
	return vector.Selection{Uses: []*ir.Node{n.Args[1], n.Args[2], choices}, Tied: []int{0}, Memory: []int{2}, Emit: func(o vector.Operands) {
		m.op(spell("VFIXUPIMM#", n.Width), []int{0}, o.Uses[2], o.Uses[1], o.Def)
	}}
}

func (m avx512) lookup(n *ir.Node) vector.Selection {
	index := n.Args[0]
	if len(n.Table) <= 64 {
		return m.plain(form{name: "VPERM#"}, n.Width, index, vector.Constant(n, vector.Repeat(n.Table, 64)))
	}
	return m.permute(n.Width, index, vector.Constant(n, n.Table[:64]), vector.Constant(n, n.Table[64:]))
}

// permute picks lanes of a width from two vectors. It overwrites the index or the first vector.
func (m avx512) permute(w ir.Width, index, first, second *ir.Node) vector.Selection {
	s := vector.Selection{Uses: []*ir.Node{index, first, second}, Tied: []int{0, 1}}
	// A constant is broadcast at the instruction's width, which need not be its own.
	if second.Op != ir.OpConst || second.Width == w {
		s.Memory = []int{2}
	}
	s.Emit = func(o vector.Operands) {
		overwriting := [...]string{"VPERMI2#", "VPERMT2#"}
		m.op(spell(overwriting[o.Tied], w), nil, o.Uses[2], o.Uses[1-o.Tied], o.Def)
	}
	return s
}

// pickLanes takes each lane from the two operands of n, which source numbers as one long vector.
func (m avx512) pickLanes(n *ir.Node, source func(lane int) int) vector.Selection {
	return m.permute(n.Width, vector.Constant(n, vector.Lanes(n.Width, 64, source)), n.Args[0], n.Args[1])
}

func (m avx512) narrow(n *ir.Node) vector.Selection {
	if n.Kind == ir.KindFloat {
		return m.narrowEach(n, "VCVTPD2PS", "VINSERTF64X4")
	}
	return m.pickLanes(n, func(i int) int { return 2 * i })
}
