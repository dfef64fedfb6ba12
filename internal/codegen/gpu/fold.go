package gpu

import "github.com/devmath-go/devmath/internal/ir"

// FoldLines is how many lines of 16 elements a fold combines into one: more than on a CPU, to write less.
const FoldLines = 32

// A Fold is one pass of a reduction, which leaves a line of 16 for every [FoldLines] lines of its input.
// Its arguments are the addresses of the output and the input, and the number of input elements.
type Fold struct{ Reducer }

// Entry returns the name of the kernel.
func (f Fold) Entry() string { return f.Name }

// PerBlock returns how many input elements a block takes.
func (Fold) PerBlock() int { return Threads * FoldLines }

// Folded returns how many of n elements are left when each so many lines become one. Zero lines leave all.
func Folded(n, lines int) int {
	if lines == 0 {
		return n
	}
	return (n + lines*lanes - 1) / (lines * lanes) * lanes
}

func (f Fold) write(thread *thread) {
	dst, x, n := thread.argument(addressIn(global)), thread.argument(addressIn(global)), thread.argument(int64Type)
	t := thread.teams(lanes, n, thread.int64(FoldLines*lanes))
	term := ir.Trace(f.Name, ir.Variant{T: f.Elem}, func(c *ir.Call) { c.Output("term", f.Elem, c.Input("x", f.Elem)) })
	w := t.newWork(term, []operand{{}, {value: x}}, FoldLines)
	t.storeLine(dst, f.Elem, t.reduceLanes(w, []Reducer{f.Reducer}, FoldLines)[0])
}
