package gpu

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/ir"
)

// A value is a register, a variable or a literal in the source of a kernel.
type value struct {
	name string
	ir.Type
	shared bool // whether it is an address in the block's shared memory
}

// word is the type of arguments, addresses and indexes. Comparisons take it as signed.
var word = ir.Type{Kind: ir.KindInt, Width: ir.W64}

func literal[I int | uint64](i I) value {
	return value{name: fmt.Sprintf("%#x", uint64(i)), Type: word}
}

// An integerOp is an operation on words. A shift's count must be a literal.
type integerOp uint8

const (
	plus integerOp = iota
	minus
	times
	least
	bitAnd
	shiftRight
)

// areaBytes is the size of each of the two areas of shared memory: a float64 for each thread.
const areaBytes = 8 * Threads

// A thread writes the code that each thread of a kernel runs. PTX and HIP
// differ only in these few statements, so the logic of a [Formula] is written once.
type thread interface {
	argument(i int) value
	position() (block, thread value)
	area(i int) value

	variable(first value) value
	assign(variable, v value)
	integer(op integerOp, a, b value) value
	// inline computes a kernel on one element. No input may be a literal.
	inline(k *ir.Kernel, inputs ...value) []value

	load(e ir.Elem, base, index value) value
	store(e ir.Elem, base, index, v value)
	barrier()

	ifLess(a, b value, body func())
	whileLess(a, b value, body func())
}

// A scalarWriter is a back end's walker, with what inlining needs.
type scalarWriter interface {
	ir.Walker
	value(*ir.Node) string
}

// An inliner walks a kernel whose inputs and outputs are values, not memory.
type inliner struct {
	scalarWriter
	inputs, outputs []value
	alias           func(load *ir.Node, input value)
	assign          func(variable, v value)
}

func (in *inliner) Compute(n *ir.Node) {
	switch n.Op {
	case ir.OpLoad:
		in.alias(n, in.inputs[n.Param-len(in.outputs)])
	case ir.OpStore:
		in.assign(in.outputs[n.Param], value{name: in.value(n.Args[0]), Type: n.Args[0].Type})
	default:
		in.scalarWriter.Compute(n)
	}
}
