package vector

import (
	"fmt"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A partial fold can go on to combine its columns, and so compute a whole reduction of a few rows.
// Its lanes then stand for the 16 columns of a row, and these operations move values among them.
var (
	// opExchange gives lane i the value of lane i^Index, for a power of two.
	opExchange = ir.NewOp(ir.Operation{Name: "exchange", Result: ir.AnyNumber, Operands: oneAlike, Attributes: ir.HasIndex})
	// opUniform marks a value that is the same in every lane, so that one vector can serve for all.
	opUniform = ir.NewOp(ir.Operation{Name: "uniform", Result: ir.AnyNumber, Operands: oneAlike})
)

// ResultBytes is the room that the output of such a kernel needs. The result is its first element.
const ResultBytes = 32

// Across returns the combination of all the columns of a row, in pairs of neighbours unless any order will do.
func Across(row *ir.Node, combine func(a, b *ir.Node) *ir.Node, anyOrder bool) *ir.Node {
	distances := []int{1, 2, 4, 8}
	if anyOrder {
		slices.Reverse(distances) // whole vectors come first, which needs no shuffle
	}
	for _, distance := range distances {
		row = combine(row, pick(opExchange, distance, row))
	}
	return ir.Build(opUniform, row.Kind, row)
}

// across returns vector i of an opExchange or an opUniform.
func (v *vectorizer) across(n *ir.Node, i int) *ir.Node {
	from, lanes := v.vectors[n.Args[0].ID], v.target.Lanes(n.Width)
	switch {
	case n.Op == opUniform:
		return from[0]
	case n.Index >= lanes:
		return from[i^n.Index/lanes]
	}
	words := AnyWords(v.target.Bytes / 4)
	for word := range words {
		words[word] = word ^ n.Index*n.Width.Bytes()/4
	}
	return Shuffle(from[i], from[i], words)
}

// wholeReduction lists straight-line code for each number of rows.
func (c *compiler) wholeReduction() {
	var lengths []int
	for rows := range c.kernel.Rows {
		lengths = append(lengths, rows+1)
	}
	c.byRows(lengths, func(k *ir.Kernel, rows int) {
		k = vectorize(k.Renamed(fmt.Sprint(k.Name, ".rows", rows)), c.target, ir.FoldColumns)
		a := c.newAllocator(c.selectFor(k.With(k.Graph, nil, k.Stores[:1]), false), nil)
		a.run(a.steps)
	})
}
