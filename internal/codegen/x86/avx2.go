package x86

import (
	"math/bits"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// AVX2 is the target for CPUs with AVX2, FMA and F16C.
var AVX2 = &vector.Target{Name: "AVX2", Bytes: 32, Vectors: 16, BlockLimit: 200, Tolerates: true, LoadsRecords: true, SlowBlends: true, SlowCrossing: true, Lower: lowerVectorsAVX2, Sqrt: sqrtByFMA, WidestSqrt: ir.W32}

type avx2 struct{ *machine }

var (
	// opPermuteWords gives the 32-bit words of its second operand that the first names.
	opPermuteWords = ir.NewOp(ir.Operation{Name: "permutewords", Result: ir.AnyNumber, Operands: []ir.Kind{ir.KindInt, ir.AnyNumber}})
	// opBlendSign gives its second operand where the first is negative, and elsewhere the third.
	opBlendSign = ir.NewOp(ir.Operation{Name: "blendsign", Result: ir.AnyNumber, Operands: []ir.Kind{ir.KindInt, ir.SameKind, ir.SameKind}})
	// opCopyLowWord puts the low word of each 64-bit lane in both its halves.
	opCopyLowWord = ir.NewOp(ir.Operation{Name: "copylowword", Result: ir.KindInt, Operands: []ir.Kind{ir.KindInt}})
)

func lowerAVX2(n *ir.Node) *ir.Node {
	switch n.Op {
	case ir.OpNeg, ir.OpMin, ir.OpMax, ir.OpUnordered, ir.OpFromFloat16, ir.OpToFloat16:
		return nil
	case ir.OpToInt, ir.OpToAnyInt, ir.OpToFloat, ir.OpSar, ir.OpSarBy, ir.OpIMin, ir.OpIMax:
		if n.Width == ir.W32 {
			return nil
		}
	case ir.OpULess:
		if limit := n.Args[1]; n.Width == ir.W32 && limit.Op == ir.OpConst {
			// a < b unless a is their maximum. This negation cancels the one that a test for rare lanes has.
			largest := ir.Int{Node: ir.Build(vector.OpMaxWords, ir.KindInt, n.Args...)}
			return ir.IEqual(largest, ir.Int{Node: n.Args[0]}).Not().Node
		}
	case ir.OpLookup:
		if len(n.Table) > vector.MaxRegisterTable {
			return vector.Gather(n)
		}
		return permuteAndBlend(n, n.Table)
	case vector.OpShuffle:
		return lowerShuffleAVX2(n)
	case vector.OpZip:
		return zipByGranules(n)
	case vector.OpLoadOr:
		return lowerLoadOr(n)
	}
	return ir.Expand(n)
}

// zipByGranules zips within each granule, which the two halves of a zip share, and then takes one granule of each result.
func zipByGranules(n *ir.Node) *ir.Node {
	within := func(half int) *ir.Node {
		return ir.BuildWith(ir.Attrs{Op: vector.OpZipGranules, Index: half}, n.Kind, n.Args...)
	}
	first := 4 * n.Index // word of that granule
	return vector.Shuffle(within(0), within(1), vector.Words{first, first + 1, first + 2, first + 3, first + 8, first + 9, first + 10, first + 11})
}

// permuteAndBlend looks up in each 32 bytes of the table, and picks among those by the index's higher bits.
func permuteAndBlend(n *ir.Node, table ir.Table) *ir.Node {
	index := ir.Int{Node: n.Args[0]}
	if half := len(table) / 2; half >= 32 {
		topBit := bits.Len(uint(table.Len(n.Width))) - 2
		sign := shiftLeftLoosely(index, int(n.Width)-1-topBit)
		lower := permuteAndBlend(n, table[:half])
		return ir.Build(opBlendSign, n.Kind, sign.Node, permuteAndBlend(n, table[half:]), lower)
	}
	if n.Width == ir.W64 {
		// Entry i is the words 2i and 2i+1.
		index = ir.Or(ir.Int{Node: ir.Build(opCopyLowWord, ir.KindInt, ir.Shl(index, 1).Node)}, uint64(1<<32))
	}
	return ir.Build(opPermuteWords, n.Kind, index.Node, vector.Constant(n, vector.Repeat(table, 32)))
}

// shiftLeftLoosely shifts an index to the left. Any bits may come in, so it need not wait for a shift to the right.
func shiftLeftLoosely(index ir.Int, by int) ir.Int {
	if index.Op == ir.OpShr && index.Shift <= by {
		return ir.Shl(ir.Int{Node: index.Args[0]}, by-index.Shift)
	}
	return ir.Shl(index, by)
}

func (m avx2) Test(mask vector.Place) { m.op("VTESTPS", nil, mask, mask) }

func (m avx2) Select(n *ir.Node, c vector.Context) vector.Selection {
	if s, ok := m.common(n, c); ok {
		return s
	}
	if f, ok := m.formOf(n); ok {
		return m.plain(f, n.Width, n.Args...)
	}
	if f, ok := shortcutForm(n); ok {
		return m.plain(f, n.Width, n.Args...)
	}
	if c.Partial && (n.Op == ir.OpLoad || n.Op == ir.OpStore) {
		return m.partialAccess(n)
	}
	switch n.Op {
	case ir.OpLoad:
		return vector.Selection{Emit: func(o vector.Operands) { m.emit(m.resizingMove(n), m.element(n), m.operand(o.Def)) }}
	case opMaskedLoad:
		return m.maskedLoad(n)
	case opCount:
		return m.count(n)
	case ir.OpStore:
		return m.store(n)
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot, vector.OpEither:
		return m.twoInputLogic(n)
	case ir.OpNot:
		ones := n.Graph.Const(ir.Type{Kind: ir.KindInt, Width: n.Width}, 1<<64-1)
		return m.plain(form{name: "VXOR#"}, n.Width, n.Args[0], ones)
	case ir.OpILess:
		return m.plain(form{name: "VPCMPGT%"}, n.Width, n.Args[1], n.Args[0])
	case ir.OpIEqual:
		return m.plain(form{name: "VPCMPEQ%"}, n.Width, n.Args...)
	case ir.OpSelect, opBlendSign:
		if s, ok := m.selectionWithZero(n); ok {
			return s
		}
		return vector.Selection{Uses: n.Args, Memory: []int{1}, Emit: func(o vector.Operands) {
			m.op(spell("VBLENDV#", n.Width), nil, o.Uses[0], o.Uses[1], o.Uses[2], o.Def)
		}}
	case opPermuteWords:
		return m.plain(form{name: "VPERMPS"}, n.Width, n.Args...)
	case opEstimateRsqrt:
		return m.plain(form{name: "VRSQRTPS"}, n.Width, n.Args...)
	case opCopyLowWord:
		return m.plain(form{name: "VMOVSLDUP"}, n.Width, n.Args...)
	case vector.OpShuffle:
		if shiftsWordsUp(n) {
			return m.shiftWordsUp(n)
		}
		f, _ := immediateShuffle(vector.WordsOf(n))
		return m.plain(f, ir.W32, n.Args...)
	case vector.OpGather:
		return m.gather(n)
	case vector.OpFetchLanes:
		return m.fetch(n)
	case vector.OpLoadRecords, opLoadRecordsByByte:
		return m.loadRecords(n)
	case vector.OpZipGranules:
		// The integer forms have twice the ports on Intel's cores.
		return m.plain(form{name: "VPUNPCK" + halves[n.Index] + ir.ByWidth(n.Width, "DQ", "QDQ")}, n.Width, n.Args...)
	case vector.OpNarrow:
		if n.Kind == ir.KindFloat {
			return m.narrowEach(n, "VCVTPD2PSY", "VINSERTF128")
		}
		return m.unzip(n, 0)
	case vector.OpUnzip:
		return m.unzip(n, n.Index)
	}
	panic("x86: no AVX2 instruction for " + n.Op.String())
}

// selectionWithZero selects by a bit operation, which more ports can do than a blend.
func (m avx2) selectionWithZero(n *ir.Node) (s vector.Selection, ok bool) {
	switch mask, yes, no := n.Args[0], n.Args[1], n.Args[2]; {
	case n.Op != ir.OpSelect:
	case vector.IsZero(no):
		return m.plain(form{name: "VAND#", commutative: true}, n.Width, mask, yes), true
	case vector.IsZero(yes):
		return m.plain(form{name: "VANDN#"}, n.Width, mask, no), true
	}
	return s, false
}

// halves are the letters for the low and the high half.
var halves = [...]string{"L", "H"}

// swapMiddle is the VPERMPD that turns a shuffle within each granule into one of whole vectors.
var swapMiddle = []int{0b11_01_10_00}

func (m avx2) unzip(n *ir.Node, odd int) vector.Selection {
	lanes := ir.ByWidth(n.Width, [...]int{0b10_00_10_00, 0b11_01_11_01}, [...]int{0b0000, 0b1111})[odd]
	return vector.Selection{Uses: n.Args, Emit: func(o vector.Operands) {
		m.op(spell("VSHUF#", n.Width), []int{lanes}, o.Uses[1], o.Uses[0], o.Def)
		m.op("VPERMPD", swapMiddle, o.Def, o.Def)
	}}
}
