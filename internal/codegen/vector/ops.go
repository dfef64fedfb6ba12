package vector

import "github.com/devmath-go/devmath/internal/ir"

var (
	oneAlike = []ir.Kind{ir.SameKind}
	twoAlike = []ir.Kind{ir.SameKind, ir.SameKind}
)

// The operations that exist only on whole vectors.
var (
	// OpVector is the constant whose lanes are its Table.
	OpVector = ir.NewOp(ir.Operation{Name: "vector", Result: ir.AnyNumber, Attributes: ir.HasTable})
	// OpSplat loads one element, and repeats its bytes through the whole vector.
	OpSplat = ir.NewOp(ir.Operation{Name: "splat", Result: ir.AnyNumber, Attributes: ir.HasAccess, Latency: 1})

	// OpStoreFirst stores the first Index lanes, which are a power of two, and fewer than all.
	OpStoreFirst = ir.NewOp(ir.Operation{Name: "storefirst", Operands: []ir.Kind{ir.AnyNumber}, Attributes: ir.HasAccess | ir.HasIndex})

	// OpWiden converts half Index of its operand to 64-bit lanes, and OpNarrow both its operands to 32-bit lanes.
	OpWiden  = ir.NewOp(ir.Operation{Name: "widen", Result: ir.AnyKind, Operands: oneAlike, Resizes: true, Attributes: ir.HasIndex, Latency: 5})
	OpNarrow = ir.NewOp(ir.Operation{Name: "narrow", Result: ir.AnyKind, Operands: twoAlike, Resizes: true, Latency: 5})

	// OpUnzip takes the even (Index 0) or the odd lanes of two vectors. OpZip undoes that: it takes
	// lanes from its operands in turn, and gives half Index. OpZipGranules is OpZip within each granule.
	OpUnzip       = ir.NewOp(ir.Operation{Name: "unzip", Result: ir.AnyNumber, Operands: twoAlike, Attributes: ir.HasIndex})
	OpZip         = ir.NewOp(ir.Operation{Name: "zip", Result: ir.AnyNumber, Operands: twoAlike, Attributes: ir.HasIndex})
	OpZipGranules = ir.NewOp(ir.Operation{Name: "zipgranules", Result: ir.AnyNumber, Operands: twoAlike, Attributes: ir.HasIndex})

	// OpShuffle takes each 32-bit word from one of its operands: see [Shuffle].
	OpShuffle = ir.NewOp(ir.Operation{Name: "shuffle", Result: ir.AnyNumber, Operands: twoAlike, Attributes: ir.HasTable})

	// OpLoadRecords fills each granule with the bytes of Table at the offset that its lane Index holds.
	OpLoadRecords = ir.NewOp(ir.Operation{Name: "loadrecords", Result: ir.KindFloat, Operands: []ir.Kind{ir.KindInt}, Attributes: ir.HasIndex | ir.HasTable, Latency: 14})
	// OpGather is ir.OpLookup for an index that is less than the table's length.
	OpGather = ir.NewOp(ir.Operation{Name: "gather", Result: ir.KindFloat, Operands: []ir.Kind{ir.KindInt}, Attributes: ir.HasTable, Latency: 5})

	// OpMaxWords takes the unsigned maximum in each 32-bit word, whatever the width of the lanes.
	OpMaxWords = ir.NewOp(ir.Operation{Name: "maxwords", Result: ir.KindInt, Operands: twoAlike})
	// OpEither has a true lane exactly if one of two masks has one. They may differ in width.
	OpEither = ir.NewOp(ir.Operation{Name: "either", Result: ir.KindMask, Operands: twoAlike, Resizes: true})

	// opStage marks where stage Index of a pipelined block starts.
	opStage = ir.NewOp(ir.Operation{Name: "stage", Attributes: ir.HasIndex})
	// opAgain ends a step of the rest loop, and keeps the inputs of the next one until then.
	opAgain = ir.NewOp(ir.Operation{Name: "again"})
)

// GranuleBytes is the size of a granule, Intel's 128-bit lane: the part of a vector within which every machine shuffles cheaply.
const GranuleBytes = 16

// MaxRegisterTable is the size in bytes of the longest table that is permuted in registers, not gathered from memory.
const MaxRegisterTable = 128

// IsConstant reports whether n lives in the constant pool.
func IsConstant(n *ir.Node) bool { return n.Op == ir.OpConst || n.Op == OpVector }

// IsZero reports whether all the bits of n are plainly zero.
func IsZero(n *ir.Node) bool { return n.Op == ir.OpConst && n.Bits == 0 }

// Constant returns the integer vector with the given lanes, in the graph and at the width of like.
func Constant(like *ir.Node, lanes ir.Table) *ir.Node {
	return like.Graph.Add(ir.Attrs{Op: OpVector, Type: ir.Type{Kind: ir.KindInt, Width: like.Width}, Table: lanes})
}

// Gather returns the look-up n as an OpGather.
func Gather(n *ir.Node) *ir.Node {
	index := ir.And(ir.Int{Node: n.Args[0]}, n.Table.Len(n.Width)-1)
	return ir.BuildWith(ir.Attrs{Op: OpGather, Table: n.Table}, n.Kind, index.Node)
}

// pick adds an operation that has an Index.
func pick(op ir.Op, index int, args ...*ir.Node) *ir.Node {
	return ir.BuildWith(ir.Attrs{Op: op, Index: index}, args[0].Kind, args...)
}
