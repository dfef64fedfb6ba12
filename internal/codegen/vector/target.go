package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A Target describes an instruction set.
type Target struct {
	Name    string
	Bytes   int // in a vector
	Vectors int // registers to allocate, numbered from 0
	Masks   int // likewise; zero if masks are kept in vector registers
	// BlockLimit is the most instructions that interleaving may lead to.
	BlockLimit int
	// Tolerates says that the tolerant forms of a kernel get block loops, which takes much code.
	Tolerates bool
	// LoadsRecords says that long tables are better loaded a lane at a time than permuted: see records.go.
	LoadsRecords bool
	// SlowBlends says that a selection takes several micro-operations on many cores.
	SlowBlends bool
	// SlowCrossing says that it takes a further instruction to move lanes from one granule to another.
	SlowCrossing bool
	// Lower replaces each operation that the machine has no instruction for.
	Lower ir.Rule
	// Sqrt, if set, takes a root up to WidestSqrt without the divider. It is right except in the lanes that it doubts.
	Sqrt       func(ir.Float) (root ir.Float, doubt ir.Mask)
	WidestSqrt ir.Width
}

// Lanes returns how many lanes of a width a vector has.
func (t *Target) Lanes(w ir.Width) int { return t.Bytes / w.Bytes() }

// narrowestLanes returns how many elements fill one vector of a kernel's narrowest values.
func (t *Target) narrowestLanes(k *ir.Kernel) int {
	if slices.ContainsFunc(k.Live(), func(n *ir.Node) bool { return n.Width == ir.W32 }) {
		return t.Lanes(ir.W32)
	}
	return t.Lanes(ir.W64)
}

// inMask reports whether n belongs in a mask register.
func (t *Target) inMask(n *ir.Node) bool { return n.Kind == ir.KindMask && t.Masks > 0 }

// A Convention says how a kernel is called. Its arguments are words of 8 bytes: one for each
// parameter, and then the number of elements, whose sign bit asks for streaming stores.
// A slice is passed as the address of its first element. The kernel may change any of the words.
type Convention uint8

const (
	// Assembly is for the Go assembler. The arguments and the frame lie on the stack, a scalar
	// is passed by its address, and gathered tables are symbols that all kernels share.
	Assembly Convention = iota
	// Native is for code that is made at run time, which the Go runtime cannot unwind, and which
	// must therefore leave the stack alone. The caller passes the address of a block that holds
	// the arguments and has room for the frame. A scalar is passed by value, and all tables are in the pool.
	// To one more word, after the count, the kernel adds how many vectors took the general loop.
	// One on rows has no such loop, and adds an estimate for each rare path that it takes.
	Native
)

// A Frame is the memory in which a kernel keeps spilled values and the last, partial vector.
type Frame struct{ Size, Align int }

// ArgumentBytes returns the size of the words with which the block of a [Native] kernel starts.
func ArgumentBytes(k *ir.Kernel) int { return 8 * (len(k.Params) + 2) }

// Pointers returns how many of a kernel's parameters are passed by their addresses. They are the first.
func (c Convention) Pointers(k *ir.Kernel) int {
	count := len(k.Params)
	for c == Native && k.Params[count-1].Scalar {
		count--
	}
	return count
}
