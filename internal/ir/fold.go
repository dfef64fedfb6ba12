package ir

// Every back end reduces in one order. It lays the elements out in lines, combines neighbouring lines in
// pairs, then those results in pairs, and so on. Last, it combines the columns of the one line that is left likewise.
//
// The shape of the kernels of reductions, which package reduce relies on.
const (
	FoldColumns = 16 // elements in a line
	FoldLines   = 8  // lines in a group, which a kernel combines into one
)

// A Reducer is the operation of a reduction, on floats or on integers.
type Reducer struct {
	Name string // tells it from all others
	Elem Elem
	// Combine folds any positive number of neighbours, in that order. The bits of a NaN that it gives are open.
	Combine func(...*Node) *Node
	// Identity is the bits of a value that changes none that it is combined with, and so pads a short line.
	Identity uint64
}

// Finish returns the result of a reduction whose elements have all been combined: any NaN becomes the canonical one.
func (r *Reducer) Finish(combined *Node) *Node {
	if r.Elem.Kind() == KindInt {
		return combined
	}
	return Canonical(Float{combined}).Node
}

// GroupKernel returns the kernel that combines each group of lines of its input into one line.
func (r *Reducer) GroupKernel() *Kernel {
	k := Trace(r.Name+"Rows", Variant{T: r.Elem}, func(c *Call) {
		load := c.Input("x", TypeT).Attrs
		column := make([]*Node, FoldLines)
		for line := range column {
			load.Offset = line * FoldColumns
			column[line] = c.graph.Add(load)
		}
		c.Output("dst", TypeT, r.Combine(column...))
	})
	k.Lines = FoldLines
	return k
}
