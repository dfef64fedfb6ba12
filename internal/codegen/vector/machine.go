// Package vector compiles kernels for SIMD machines. It lays out the loops, interleaves
// vectors, schedules and allocates registers; a [Machine] only picks and spells instructions.
package vector

import "github.com/devmath-go/devmath/internal/ir"

// The operations that exist only on whole vectors.
const (
	OpVector    = ir.OpTarget + iota // the constant whose lanes are Table
	OpWiden                          // half Imm of the operand, in 64-bit lanes
	OpNarrow                         // both operands, in 32-bit lanes
	OpUnzip                          // part Imm of the complex numbers in two vectors
	OpZip                            // half Imm of the two operands' lanes, taken in turn
	OpZipRows                        // OpZip within each 16 bytes
	OpRows                           // in each 16 bytes, the row of Table at the offset in their lane Imm
	OpUMaxWords                      // the unsigned maximum of each 32-bit word
	opStage                          // the start of stage Imm

	// OpMachine is the first number that a machine may use for operations of its own.
	OpMachine
)

// Whole is the Base of a load or store that moves whole lanes, whatever the size of an element.
const Whole = ir.OpBitcast

// StoredSize returns how many bytes of memory a load or store has for each lane.
func StoredSize(k *ir.Kernel, n *ir.Node) int {
	if n.Base == Whole {
		return n.Width.Bytes()
	}
	return k.Params[n.Param].Elem.PartSize()
}

// AddressOf returns the address of a load or store, so many elements behind its pointer.
func AddressOf(k *ir.Kernel, n *ir.Node, lag int) Address {
	p := k.Params[n.Param]
	if p.Scalar {
		lag = 0
	}
	return Address{Pointer + Scalar(n.Param), int(n.Imm)*p.Elem.PartSize() - lag*p.Elem.Size()}
}

// A Target describes an instruction set.
type Target struct {
	Name    string
	Bytes   int // in a vector
	Vectors int // registers to allocate, numbered from 0
	Masks   int // likewise; zero if masks are vectors
	// BlockLimit is the most instructions that interleaving may lead to.
	BlockLimit int
	// Rows says to load the rows of long tables, and not permute them.
	Rows bool
	// Lower replaces an operation that Select does not know, and returns nil for the others.
	Lower func(*ir.Node) *ir.Node
	// Sqrt, if set, takes a float64 root without the divider, except in the lanes that it doubts.
	Sqrt func(ir.Float) (root ir.Float, doubt ir.Mask)
}

// A Place is where an operand is.
type Place struct {
	Where    Where
	Index    int      // the register's number, or the offset in the frame
	Constant *ir.Node // an ir.OpConst or an OpVector, if Where is InPool
	Mask     bool     // whether it belongs in a mask register
}

// Where is a kind of place.
type Where uint8

// The kinds of place.
const (
	InRegister Where = iota
	InFrame
	InPool
)

// An Inst is the instruction, or short sequence, that computes one node.
type Inst struct {
	Uses []*ir.Node
	// Tied lists uses of which one must be in the register that receives the result.
	Tied []int
	// Memory lists uses of which one may be left in memory.
	Memory []int
	// Spilled says that the one use is needed in the frame, not in a register.
	Spilled bool
	// Temps is the number of scratch vectors. If EarlyClobber is set, the
	// result is written before all uses are read, so it shares no register.
	Temps        int
	EarlyClobber bool
	Emit         func(Operands)
}

// Operands are the places that the allocator found for an Inst.
type Operands struct {
	Def   Place
	Uses  []Place
	Tied  int // which use is in Def
	Temps []Place
}

// A Scalar is a general-purpose register, by its role.
type Scalar int

// The roles. The pointer of parameter i is Pointer+i.
const (
	Count  Scalar = iota // elements left
	Streak               // vectors to take singly before blocks are tried again; in the block loop, its steps
	Index
	Frame // the address of the frame, or of a bank in it
	Pointer
)

// An Address is a place in memory.
type Address struct {
	Base   Scalar
	Offset int
}

// A Comparison is a signed test of a Scalar against a constant.
type Comparison uint8

// The comparisons.
const (
	Below Comparison = iota
	AtLeast
)

// A Context tells Select about a node's surroundings.
type Context struct {
	// SingleUse reports whether only one node needs the value, so that it is free to absorb.
	SingleUse func(*ir.Node) bool
	// Partial says that loads and stores must obey LimitLanes.
	Partial bool
}

// A Machine writes one kernel for one Target. On entry its Count and Pointers hold the arguments.
type Machine interface {
	Select(*ir.Node, Context) Inst
	// Move copies a vector or mask. One of the places is a register.
	Move(dst, src Place)
	// Test notes whether any lane of a mask is true, for JumpIfAny or SetIfAny. Move keeps the note.
	Test(mask Place)
	JumpIfAny(label string)
	SetIfAny(s Scalar, n int)

	Label(string)
	Jump(label string)
	JumpIf(s Scalar, c Comparison, n int, label string)
	Return()
	// Aside puts the code that write makes out of the way, after the rest.
	Aside(write func())

	Set(s Scalar, n int)
	// Offset sets dst to src+n.
	Offset(dst, src Scalar, n int)
	Load(dst Scalar, from Address)
	Store(to Address, src Scalar)
	// CopyElement copies element Index of one array to another.
	CopyElement(size int, to, from Address)
}

// A MaskingMachine can load and store part of a vector.
type MaskingMachine interface {
	Machine
	// LimitLanes confines partial loads and stores to the first Count elements, or lifts the limit.
	LimitLanes(limit bool)
}

// A PipeliningMachine can have several blocks under way, each in another stage.
type PipeliningMachine interface {
	Machine
	// SetBank replaces the given bits of Frame by those of an address.
	SetBank(from Address, bits int)
	// Lag makes the loads and stores that follow go to so many elements before their Pointers.
	Lag(elements int)
}

// A StreamingMachine can prefetch, and store past the cache.
type StreamingMachine interface {
	Machine
	Prefetch(Address)
	// JumpIfStreaming jumps if the caller has asked for that.
	JumpIfStreaming(label string)
	// Stream makes the stores that it is given go past the cache.
	Stream(stores func())
}

// A WordLoader can load part of a vector, by 32-bit words.
type WordLoader interface {
	// LoadWords replaces the words of vector register 0 that belong to the first Count
	// elements, of the given size, of the array at from.Base. It may use registers 1 and 2.
	LoadWords(size int, from Address)
}

// IsConstant reports whether n lives in the constant pool.
func IsConstant(n *ir.Node) bool { return n.Op == ir.OpConst || n.Op == OpVector }

// Constant returns the vector with the given lanes, in the graph and at the width of like.
func Constant(like *ir.Node, lanes ir.Table) *ir.Node {
	return like.Graph.Add(ir.Attrs{Op: OpVector, Type: ir.Type{Kind: ir.KindInt, Width: like.Width}, Table: lanes})
}

// MaxRegisterTable is the size in bytes of the longest table that is permuted, not gathered.
const MaxRegisterTable = 128

// Gather returns the lookup n with its index reduced modulo the table's length, or nil if it is.
func Gather(n *ir.Node) *ir.Node {
	const reduced = 1
	if n.Imm == reduced {
		return nil
	}
	attrs := n.Attrs
	attrs.Imm = reduced
	return n.Graph.Add(attrs, ir.And(ir.Int{Node: n.Args[0]}, n.Table.Len(n.Width)-1).Node)
}
