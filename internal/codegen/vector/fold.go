package vector

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A fold combines a group of lines into one line, column by column, and has no rare path. It comes in two kernels.
// The first takes any number of whole groups, and its count is that of the elements that it writes.
// The second, which [Partial] makes, takes one group that may be cut short, and its count is that of the elements in it.

// OpLoadOr is ir.OpLoad in each lane that lies before the end of the input. In the others it reads
// nothing, and gives its operand. AVX-512 lacks it, as the AVX2 kernel is as fast on one group.
var OpLoadOr = ir.NewOp(ir.Operation{Name: "loador", Result: ir.KindFloat, Operands: []ir.Kind{ir.KindFloat}, Attributes: ir.HasAccess, Latency: 1})

// Partial returns the fold of one group, in which a padding value for each input stands for its missing elements.
func Partial(fold *ir.Kernel, padding []float64) *ir.Kernel {
	return fold.Rewrite("partial", func(n *ir.Node) *ir.Node {
		if n.Op != ir.OpLoad || fold.Params[n.Param].Scalar {
			return nil
		}
		attrs := n.Attrs
		attrs.Op = OpLoadOr
		return n.Graph.Add(attrs, n.Graph.Const(n.Type, n.Width.Bits(padding[n.Param-len(fold.Outputs())])))
	})
}

// IsPartial reports whether [Partial] made the kernel.
func IsPartial(k *ir.Kernel) bool { return k.Has(OpLoadOr) }

// wholeGroups lists the loop over groups. A step takes all the columns at once, if the registers allow.
func (c *compiler) wholeGroups() {
	m, body := c.machine, c.body(c.kernel, "block", ir.FoldColumns, false)
	if cost.NearlyFits(body.pressure(c.target), cost.Pressure{Vectors: c.target.Vectors, Masks: c.target.Masks}) {
		c.blockLoop(body, ir.FoldColumns)
		m.Return()
		return
	}
	m.Label(blockLabel)
	c.columnLoop(c.kernel, "columns")
	for i, p := range c.kernel.Slices() {
		if !p.Output {
			m.Offset(Pointer(i), Pointer(i), (c.kernel.Lines-1)*ir.FoldColumns*p.Elem.Size())
		}
	}
	m.JumpIf(Count, AtLeast, ir.FoldColumns, blockLabel)
	m.Return()
}

// partialGroup lists a loop for each of several numbers of lines.
func (c *compiler) partialGroup() {
	c.byLines([]int{2, 4, 6, ir.FoldLines}, func(k *ir.Kernel, lines int) { c.columnLoop(k, fmt.Sprint("lines", lines)) })
}

// byLines has list write the kernel for each of some increasing numbers of lines. The count picks the first that covers it.
func (c *compiler) byLines(lengths []int, list func(k *ir.Kernel, lines int)) {
	m, whole := c.machine, 0
	for _, lines := range lengths[:len(lengths)-1] {
		longer := c.newLabel("longer")
		m.JumpIf(Count, AtLeast, lines*ir.FoldColumns+1, longer)
		list(withLines(c.kernel, whole, lines), lines)
		m.Return()
		m.Label(longer)
		whole = lines
	}
	list(withLines(c.kernel, whole, c.kernel.Lines), c.kernel.Lines)
	m.Return()
}

// withLines is the pass that simplifies a partial fold for an input of at least and at most so many lines.
func withLines(k *ir.Kernel, least, most int) *ir.Kernel {
	return k.Rewrite("with-lines", func(n *ir.Node) *ir.Node {
		switch line := n.Offset / ir.FoldColumns; {
		case n.Op == OpLoadOr && line < least:
			attrs := n.Attrs
			attrs.Op = ir.OpLoad
			return n.Graph.Add(attrs)
		case n.Op == OpLoadOr && line >= most:
			return n.Args[0]
		}
		return nil
	})
}

// columnLoop lists the loop that folds one group, a vector of columns at a time. It moves each pointer on by one line.
func (c *compiler) columnLoop(k *ir.Kernel, name string) {
	m, body, again := c.machine, c.body(k, name, c.lanes, false), c.newLabel("columns")
	a := c.newAllocator(body, body.constants())
	m.Set(Streak, ir.FoldColumns/c.lanes)
	m.Label(again)
	a.run(a.steps)
	for i, p := range k.Slices() {
		m.Offset(Pointer(i), Pointer(i), c.lanes*p.Elem.Size())
	}
	m.Offset(Count, Count, -c.lanes)
	m.Offset(Streak, Streak, -1)
	m.JumpIf(Streak, AtLeast, 1, again)
}
