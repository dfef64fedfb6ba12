package ir

// Every back end reduces in one order. It lays the elements out in lines, combines neighbouring lines in
// pairs, then those results in pairs, and so on. Last, it combines the columns of the one line that is left likewise.
//
// The shape of the kernels of reductions, which package reduce relies on.
const (
	FoldColumns = 16 // elements in a line
	FoldLines   = 8  // lines in a group, which a kernel combines into one
)

// A RowFold is a reduction, in that order, of each row of a kernel on rows.
type RowFold struct {
	Name     string               // which tells it from all others
	Combine  func(...Float) Float // folds a number of neighbours that is a power of two
	Identity float64
}

// Fold returns the kernel behind a reduction. Its input is groups of lines, each line of
// the given number of columns. It combines the lines of a group into one.
func Fold(name string, t Elem, lines, columns int, combine func(...Float) Float) *Kernel {
	k := Trace(name, Variant{T: t}, func(c *Call) {
		load := c.Float("x").Attrs
		column := make([]Float, lines)
		for line := range column {
			load.Offset = line * columns
			column[line] = Float{c.graph.Add(load)}
		}
		c.SetFloat("dst", combine(column...))
	})
	k.Lines = lines
	return k
}
