package vector

import "github.com/devmath-go/devmath/internal/ir"

// A Machine lists the instructions of one kernel for one [Target].
// On entry, its Count and its Pointers hold the arguments.
type Machine interface {
	// Select picks the instruction for a node.
	Select(*ir.Node, Context) Selection
	// Move copies a vector or a mask. At least one of the places is a register.
	Move(dst, src Place)
	// Test notes whether any lane of a mask is true, for JumpIfAny or SetIfAny. Move keeps the note.
	Test(mask Place)
	JumpIfAny(label string)
	SetIfAny(s Scalar, n int)

	Label(string)
	Jump(label string)
	JumpIf(s Scalar, c Comparison, n int, label string)
	Return()
	// OutOfLine puts the code that write makes after all the rest.
	OutOfLine(write func())

	Set(s Scalar, n int)
	// Offset sets dst to src+n.
	Offset(dst, src Scalar, n int)
	Load(dst Scalar, from Address)
	Store(to Address, src Scalar)
	// AddToArgument adds n to a word of the arguments.
	AddToArgument(word, n int)
	// Prefetch asks for a cache line. It is only a hint, so any address will do.
	Prefetch(Address)
	// CopyElement copies element Index of one array to another.
	CopyElement(size int, to, from Address)
}

// A MaskingMachine can load and store part of a vector.
type MaskingMachine interface {
	Machine
	// LimitLanes confines partial loads and stores to the first Count elements, or lifts that limit.
	LimitLanes(limit bool)
}

// An OverlappingMachine can run the rest loop: see rest.go. It has partial loads and stores of whole
// lanes, at least. Unless it is a [MaskingMachine], they are confined to the first Count elements.
type OverlappingMachine interface {
	Machine
	// SetLeast sets dst to the lesser of src and n.
	SetLeast(dst, src Scalar, n int)
	// AddTimes adds src·n to dst.
	AddTimes(dst, src Scalar, n int)
	// SaveArguments writes Count and the Pointers back to the arguments.
	SaveArguments()
	// HandOver jumps from a kernel's entry to its long part, or back: see entry.go.
	HandOver()
}

// A WordLoader can load part of a vector, in 32-bit words.
type WordLoader interface {
	// LoadWords replaces those words of vector register 0 that belong to the first Count
	// elements, of the given size, of the array at from.Base. It may use registers 1 and 2.
	LoadWords(size int, from Address)
}

// A PipeliningMachine can have several blocks under way, each in another stage: see pipeline.go.
type PipeliningMachine interface {
	Machine
	// SetBank replaces the given bits of FramePointer by those of an address.
	SetBank(from Address, bits int)
	// Lag makes the loads and stores that follow go to so many elements before their Pointers.
	Lag(elements int)
}

// A StreamingMachine can store past the cache.
type StreamingMachine interface {
	Machine
	// JumpIfStreaming jumps if the caller has asked for streaming stores.
	JumpIfStreaming(label string)
	// Stream makes the stores that are written during the call go past the cache, if they are to one of the given outputs.
	Stream(outputs []bool, write func())
}

// A Context tells [Machine.Select] about a node's surroundings.
type Context struct {
	// SingleUse reports whether only one node needs a value, which may then compute it as part of its own instruction.
	SingleUse func(*ir.Node) bool
	// Partial says that loads and stores are of part of a vector: see [MaskingMachine] and [OverlappingMachine].
	Partial bool
}

// A Selection is the instruction, or short sequence, that computes one node, before it has registers.
type Selection struct {
	// Uses are the values that it reads. They differ from the node's operands if it absorbs some of those.
	Uses []*ir.Node
	// Tied lists uses of which one must be in the register that receives the result.
	Tied []int
	// Memory lists uses of which one may be left in memory.
	Memory []int
	// Spilled says that the only use is needed in the frame, not in a register.
	Spilled bool
	// Temps is the number of vector registers that it needs for itself.
	Temps int
	// EarlyClobber says that the result is written before all uses are read, and so can share no register with one.
	EarlyClobber bool
	// Emit lists the instructions.
	Emit func(Operands)
}

// Operands are the places that the allocator found for a [Selection].
type Operands struct {
	Def   Place // of the result
	Uses  []Place
	Tied  int // which use is in Def, or -1
	Temps []Place
}

// A Place is where a vector or a mask is.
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

// A Scalar is an integer variable of a kernel's loops. A machine keeps it in a general-purpose
// register, except that it may leave a pointer in its word of the arguments.
type Scalar int

// The scalars.
const (
	Count Scalar = iota // the elements that are left
	// Streak is how many vectors the general loop takes before blocks are tried again.
	// A pipelined block loop counts its steps in it instead, and a kernel on long rows the segments of one.
	Streak
	Index        // of an element in the last, partial vector
	FramePointer // the address of the frame, or of a bank in it
	FirstPointer
)

// Pointer returns the scalar that holds the address of a parameter's current element.
func Pointer(param int) Scalar { return FirstPointer + Scalar(param) }

// An Address is a place in memory.
type Address struct {
	Base   Scalar
	Offset int
}

// AddressOf returns the address of a load or store, so many elements behind its pointer.
func AddressOf(k *ir.Kernel, n *ir.Node, lag int) Address {
	p := k.Params[n.Param]
	if p.Scalar {
		lag = 0
	}
	return Address{Pointer(n.Param), n.Offset*p.Elem.PartSize() - lag*p.Elem.Size()}
}

// A Comparison is a signed test of a [Scalar] against a constant.
type Comparison uint8

// The comparisons.
const (
	Below Comparison = iota
	AtLeast
)
