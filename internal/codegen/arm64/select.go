package arm64

import (
	"slices"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

var (
	fcvtzs, orr, mul = lanewise("fcvtzs", 0x4EA1B800, 1), bitwise("orr", 0x4EA01C00, 2), onWords("mul", 0x4EA09C00)

	// inOrder has the instructions whose sources are the operands of their nodes.
	inOrder = map[ir.Op]byWidth{
		ir.OpAdd: lanewise("fadd", 0x4E20D400, 2), ir.OpSub: lanewise("fsub", 0x4EA0D400, 2),
		ir.OpMul: lanewise("fmul", 0x6E20DC00, 2), ir.OpDiv: lanewise("fdiv", 0x6E20FC00, 2),
		ir.OpSqrt: lanewise("fsqrt", 0x6EA1F800, 1), ir.OpEqual: lanewise("fcmeq", 0x4E20E400, 2),
		ir.OpAbs: lanewise("fabs", 0x4EA0F800, 1), ir.OpNeg: lanewise("fneg", 0x6EA0F800, 1),
		ir.OpToInt: fcvtzs, ir.OpToAnyInt: fcvtzs, ir.OpToFloat: lanewise("scvtf", 0x4E21D800, 1),

		ir.OpIAdd: lanewise("add", 0x4EA08400, 2), ir.OpISub: lanewise("sub", 0x6EA08400, 2),
		ir.OpIMin: lanewise("smin", 0x4EA06C00, 2), ir.OpIMax: lanewise("smax", 0x4EA06400, 2),
		ir.OpIEqual: lanewise("cmeq", 0x6EA08C00, 2), ir.OpAnyBits: lanewise("cmtst", 0x4EA08C00, 2),
		ir.OpShl: shift("shl", 0x4F005400, true), ir.OpShr: shift("ushr", 0x6F000400, false), ir.OpSar: shift("sshr", 0x4F000400, false),

		ir.OpAnd: bitwise("and", 0x4E201C00, 2), ir.OpAndNot: bitwise("bic", 0x4E601C00, 2), ir.OpOr: orr, vector.OpEither: orr,
		ir.OpXor: bitwise("eor", 0x6E201C00, 2), ir.OpNot: bitwise("mvn", 0x6E205800, 1),

		vector.OpMaxWords: onWords("umax", 0x6EA06400), opEvenWords: onWords("trn1", 0x4E802800), opMulWords: mul, ir.OpIMul: mul,
		opShiftUnsigned: lanewise("ushl", 0x6EA04400, 2), opShiftSigned: lanewise("sshl", 0x4EA04400, 2),
	}
	// reversed has those that take them in the other order: NEON compares only for "greater".
	reversed = map[ir.Op]byWidth{
		ir.OpLess: lanewise("fcmgt", 0x6EA0E400, 2), ir.OpLessEq: lanewise("fcmge", 0x6E20E400, 2),
		ir.OpILess: lanewise("cmgt", 0x4EA03400, 2), ir.OpULess: lanewise("cmhi", 0x6EA03400, 2),
	}
	// byIndex has one instruction for each Index.
	byIndex = map[ir.Op][2]byWidth{vector.OpUnzip: {uzp1, uzp2}, vector.OpZip: {zip1, zip2}, vector.OpZipGranules: {zip1, zip2}}

	roundings = [...]byWidth{
		num.ToNearestEven: lanewise("frintn", 0x4E218800, 1), num.ToZero: lanewise("frintz", 0x4EA19800, 1),
		num.ToNegativeInf: lanewise("frintm", 0x4E219800, 1), num.ToPositiveInf: lanewise("frintp", 0x4EA18800, 1),
	}
)

func (m *machine) Select(n *ir.Node, _ vector.Context) vector.Selection {
	if o, ok := inOrder[n.Op]; ok {
		return vector.Selection{Uses: n.Args, Emit: func(at vector.Operands) {
			m.op(o.of(n.Width), at.Def, at.Uses...)
			m.code[len(m.code)-1].Number = n.Shift
		}}
	}
	if o, ok := reversed[n.Op]; ok {
		return m.chain([]*ir.Node{n.Args[1], n.Args[0]}, o.of(n.Width))
	}
	if o, ok := byIndex[n.Op]; ok {
		return m.chain(n.Args, o[n.Index].of(n.Width))
	}
	switch n.Op {
	case ir.OpLoad:
		return m.loadVector(n)
	case vector.OpLoadOr:
		return m.loadOr(n)
	case ir.OpStore:
		return m.storeVector(n)
	case vector.OpStoreFirst:
		return m.storeFirst(n)
	case vector.OpSplat:
		return m.splat(n)
	case ir.OpRound:
		return m.chain(n.Args, roundings[n.Mode].of(n.Width))
	case ir.OpFMA:
		return m.fma(n)
	case ir.OpSelect, opSelectBits:
		return m.blend(n)
	case ir.OpMulHigh:
		return m.mulHigh(n)
	case opPackLowWords:
		return m.chain(n.Args, packWords)
	case opMulPacked:
		return m.chain(n.Args, mulLong[0])
	case ir.OpFromFloat16:
		return m.chain(n.Args, packHalves, fromFloat16)
	case ir.OpToFloat16:
		return m.chain(n.Args, toFloat16, extendZero[2])
	case vector.OpLoadRecords:
		return m.loadRecord(n)
	case vector.OpShuffle:
		return m.chain(n.Args, fixedShuffle(vector.WordsOf(n)))
	case opPermuteBytes:
		return m.chain(n.Args, tbl)
	case opTableBytes:
		return m.tableBytes(n)
	case vector.OpGather:
		return m.gather(n)
	case vector.OpFetchLanes:
		return m.fetch(n)
	case vector.OpWiden:
		if n.Kind == ir.KindFloat {
			return m.chain(n.Args, widenFloats[n.Index])
		}
		return m.chain(n.Args, widenInts[n.Index])
	case vector.OpNarrow:
		return m.narrow(n)
	}
	panic("arm64: no instruction for " + n.Op.String())
}

// chain selects an instruction on the uses, and any further ones, each on the result of the one before.
func (m *machine) chain(uses []*ir.Node, first *Opcode, further ...*Opcode) vector.Selection {
	return vector.Selection{Uses: uses, Emit: func(o vector.Operands) {
		m.op(first, o.Def, o.Uses...)
		for _, next := range further {
			m.op(next, o.Def, o.Def)
		}
	}}
}

// fma absorbs a negated factor. It always overwrites the addend.
func (m *machine) fma(n *ir.Node) vector.Selection {
	uses, chosen, other := slices.Clone(n.Args), fmla, fmls
	for i, u := range uses[:2] {
		if u.Op == ir.OpNeg {
			uses[i], chosen, other = u.Args[0], other, chosen
		}
	}
	return vector.Selection{Uses: uses, Tied: []int{2}, Emit: func(o vector.Operands) {
		m.op(chosen.of(n.Width), o.Def, o.Uses[0], o.Uses[1])
	}}
}

// mulHigh selects it for 32-bit lanes: the whole products of each half of the vectors, and then their upper words.
func (m *machine) mulHigh(n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, Temps: 1, Emit: func(o vector.Operands) {
		m.op(mulLong[0], o.Temps[0], o.Uses...)
		m.op(mulLong[1], o.Def, o.Uses...)
		m.op(uzp2.of(ir.W32), o.Def, o.Temps[0], o.Def)
	}}
}

func (m *machine) blend(n *ir.Node) vector.Selection {
	return vector.Selection{Uses: n.Args, Tied: []int{2, 1, 0}, Emit: func(o vector.Operands) {
		switch mask, yes, no := o.Uses[0], o.Uses[1], o.Uses[2]; o.Tied {
		case 0:
			m.op(bsl.of(n.Width), mask, yes, no)
		case 1:
			m.op(bif.of(n.Width), yes, no, mask)
		default:
			m.op(bit.of(n.Width), no, yes, mask)
		}
	}}
}

func (m *machine) narrow(n *ir.Node) vector.Selection {
	if n.Kind != ir.KindFloat {
		return m.chain(n.Args, uzp1.of(ir.W32))
	}
	return vector.Selection{Uses: n.Args, EarlyClobber: true, Emit: func(o vector.Operands) {
		m.op(narrowFloats[0], o.Def, o.Uses[0])
		m.op(narrowFloats[1], o.Def, o.Uses[1])
	}}
}
