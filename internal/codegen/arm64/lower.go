package arm64

import (
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// NEON is the target for every arm64 CPU.
var NEON = &vector.Target{Name: "NEON", Bytes: 16, Vectors: firstTable, BlockLimit: 150, LoadsRecords: true, Lower: lower}

var twoInts = []ir.Kind{ir.KindInt, ir.KindInt}

var (
	// opTableBytes gives the bytes of its Table that those of its operand name, and zero for any past the end.
	opTableBytes = ir.NewOp(ir.Operation{Name: "tablebytes", Result: ir.KindInt, Operands: twoInts[:1], Attributes: ir.HasTable})
	// opEvenWords puts the low word of each operand's 64-bit lane in one half of the result's.
	opEvenWords = ir.NewOp(ir.Operation{Name: "evenwords", Result: ir.KindInt, Operands: twoInts})
	// opMulWords multiplies 32-bit words, whatever the width of the lanes.
	opMulWords = ir.NewOp(ir.Operation{Name: "mulwords", Result: ir.KindInt, Operands: twoInts})
	// opPackLowWords puts the low words of its operand's 64-bit lanes in the first half of a vector, from which opMulPacked multiplies them.
	opPackLowWords = ir.NewOp(ir.Operation{Name: "packlowwords", Result: ir.KindInt, Operands: twoInts[:1]})
	opMulPacked    = ir.NewOp(ir.Operation{Name: "mulpacked", Result: ir.KindInt, Operands: twoInts, Latency: 4})
	// opShiftUnsigned and opShiftSigned shift left by a count, or right if it is negative. They read only its low byte.
	opShiftUnsigned = ir.NewOp(ir.Operation{Name: "shiftunsigned", Result: ir.KindInt, Operands: twoInts})
	opShiftSigned   = ir.NewOp(ir.Operation{Name: "shiftsigned", Result: ir.KindInt, Operands: twoInts})
	// opSelectBits is ir.OpSelect for each bit.
	opSelectBits = ir.NewOp(ir.Operation{Name: "selectbits", Result: ir.AnyNumber, Operands: []ir.Kind{ir.KindInt, ir.SameKind, ir.SameKind}})
)

func lower(n *ir.Node) *ir.Node {
	switch n.Op {
	case ir.OpNeg, ir.OpAbs, ir.OpToInt, ir.OpToAnyInt, ir.OpToFloat, ir.OpSar, ir.OpULess, ir.OpAnyBits, ir.OpFromFloat16:
		return nil
	case ir.OpToFloat16:
		if n.Mode == num.ToNearestEven {
			return nil
		}
	case ir.OpIMin, ir.OpIMax:
		if n.Width == ir.W32 {
			return nil
		}
	case ir.OpMulWide:
		return ir.Build(opMulPacked, ir.KindInt, packLowWords(n.Args[0]), packLowWords(n.Args[1]))
	case ir.OpShlBy, ir.OpShrBy, ir.OpSarBy:
		return lowerShift(n)
	case ir.OpCopysign:
		sign := vector.Constant(n, vector.Repeat(ir.NewTable(n.Width, n.Width.SignBit()), 16))
		return ir.Build(opSelectBits, n.Kind, sign, n.Args[1], n.Args[0])
	case ir.OpLookup:
		if len(n.Table) > vector.MaxRegisterTable {
			return vector.Gather(n)
		}
		return lookUpBytes(n)
	case vector.OpShuffle:
		return lowerShuffle(n)
	}
	return ir.Expand(n)
}

func packLowWords(n *ir.Node) *ir.Node {
	if n.Op == ir.OpConst {
		return n.Graph.Const(n.Type, n.Bits<<32|uint64(uint32(n.Bits)))
	}
	return ir.Build(opPackLowWords, ir.KindInt, n)
}

// lowerShift limits the count to the width, so that its low byte is all of it.
func lowerShift(n *ir.Node) *ir.Node {
	count, op := ir.Int{Node: n.Args[1]}, opShiftUnsigned
	count = ir.ISelect(ir.ULess(count, int(n.Width)), count, int(n.Width))
	if n.Op != ir.OpShlBy {
		count = ir.ISub(0, count)
	}
	if n.Op == ir.OpSarBy {
		op = opShiftSigned
	}
	return ir.Build(op, ir.KindInt, n.Args[0], count.Node)
}

// lookUpBytes turns an index into the numbers of its entry's bytes, and looks those up, 64 bytes of table at a time.
func lookUpBytes(n *ir.Node) *ir.Node {
	const eachByte, byteNumbers = uint64(0x0101010101010101), uint64(0x0706050403020100)
	index := ir.And(ir.Int{Node: n.Args[0]}, n.Table.Len(n.Width)-1).Node
	if n.Width == ir.W64 {
		index = ir.Build(opEvenWords, ir.KindInt, index, index)
	}
	firstBytes := ir.Build(opMulWords, ir.KindInt, index, n.Graph.Const(index.Type, eachByte*uint64(n.Width.Bytes())))
	bytes := ir.Or(ir.Int{Node: firstBytes}, byteNumbers)
	lookUp := func(table ir.Table, bytes ir.Int) ir.Int {
		attrs := ir.Attrs{Op: opTableBytes, Table: vector.Repeat(table, 16)}
		return ir.Int{Node: ir.BuildWith(attrs, ir.KindInt, bytes.Node)}
	}
	if len(n.Table) <= 64 {
		return ir.FromBits(lookUp(n.Table, bytes)).Node
	}
	return ir.FromBits(ir.Or(lookUp(n.Table[:64], bytes), lookUp(n.Table[64:], ir.Xor(bytes, 64*eachByte)))).Node
}
