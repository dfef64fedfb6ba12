package vector

import (
	"fmt"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A partial fold can go on to combine its columns, and so compute a whole reduction of a few lines.
// Its lanes then stand for the 16 columns of a line, and these operations move values among them.
// They belong to a kernel for one lane, which knows no vector length: the pass vectorize
// turns each into a choice among whole vectors, or else into an [OpShuffle].
var (
	// opPartner gives column i the value of column i^Index, for a power of two.
	opPartner = ir.NewOp(ir.Operation{Name: "partner", Result: ir.AnyNumber, Operands: oneAlike, Attributes: ir.HasIndex})
	// opUniform marks a value that is the same in every lane, so that one vector can serve for all.
	opUniform = ir.NewOp(ir.Operation{Name: "uniform", Result: ir.AnyNumber, Operands: oneAlike})
)

// ResultBytes is the room that the output of such a kernel needs. The result is its first element.
const ResultBytes = 32

// Across returns the combination of all the columns of a line, in pairs of neighbours unless any order will do.
func Across(line *ir.Node, combine func(a, b *ir.Node) *ir.Node, anyOrder bool) *ir.Node {
	distances := []int{1, 2, 4, 8}
	if anyOrder {
		slices.Reverse(distances) // whole vectors come first, which needs no shuffle
	}
	for _, distance := range distances {
		line = combine(line, pick(opPartner, distance, line))
	}
	return ir.Build(opUniform, line.Kind, line)
}

// across returns vector i of an opPartner or an opUniform.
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

// wholeReduction lists straight-line code for each number of lines.
func (c *compiler) wholeReduction() {
	var lengths []int
	for lines := range c.kernel.Lines {
		lengths = append(lengths, lines+1)
	}
	c.byLines(lengths, func(k *ir.Kernel, lines int) {
		k = vectorize(k.Renamed(fmt.Sprint(k.Name, ".lines", lines)), c.target, ir.FoldColumns)
		a := c.newAllocator(c.selectFor(k.With(k.Graph, nil, k.Stores[:1]), false), nil)
		a.run(a.steps)
	})
}
