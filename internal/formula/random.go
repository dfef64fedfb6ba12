package formula

import (
	"github.com/devmath-go/devmath/internal/ir"
)

// A function that has a Sequence gives random number offset+index for a seed. Where the index is that of the element and
// the rest is Uniform, a tile needs consecutive numbers, and a CPU has a way to those that is up to four times as fast.

// OffsetAndIndex writes a uint64 as the sum of two. If it can, the first is Uniform and the second is the element's position.
func (g *Graph) OffsetAndIndex(n *Node) (offset, index *Node) {
	const mostSteps = 16 // to look through, which keeps the time to build a formula linear
	zero := g.Constant(ir.Uint64, 0)
	offset, rest := zero, n
	for range mostSteps {
		if g.isIndex(rest) {
			return offset, g.Position(PerElement, ir.Uint64)
		}
		if rest.Kind != Apply || rest.Elem.Size() != 8 {
			break
		}
		// At 64 bits, all of these wrap alike. A position is never negative, so it may be widened too.
		switch f := rest.Instance.Function; {
		case f.Name == "IntConvert":
		case (f.Name == "IntAdd" || f.Name == "IntSub") && rest.Args[1].Shape == Uniform:
			offset = g.step(f, ir.Uint64, offset, g.asUint64(rest.Args[1]))
		default:
			return zero, n
		}
		rest = rest.Args[0]
	}
	return zero, n
}

func (g *Graph) asUint64(n *Node) *Node {
	if n.Elem == ir.Uint64 {
		return n
	}
	return g.Call(catalog.IntConvert().Instance(ir.Variant{T: ir.Uint64, I: n.Elem}), n)[0]
}

func (g *Graph) isIndex(n *Node) bool {
	return n.Kind == Read && g.Ports[n.Port].Position && g.Ports[n.Port].Shape == PerElement
}

// IsSequence reports whether a step gives consecutive random numbers.
func (g *Graph) IsSequence(n *Node) bool {
	if n.Kind != Apply || n.Instance.Function.Sequence == "" {
		return false
	}
	seed, offset, index := n.Args[0], n.Args[1], n.Args[2]
	return seed.Shape == Uniform && offset.Shape == Uniform && g.isIndex(index)
}

// sequencesFirst moves those steps ahead. Each is a group by itself, and would cut the others in two where it stood.
func (g *Graph) sequencesFirst(steps []*Node) []*Node {
	var sequences, others []*Node
	for _, n := range steps {
		if g.IsSequence(n) {
			sequences = append(sequences, n)
		} else {
			others = append(others, n)
		}
	}
	return append(sequences, others...)
}
