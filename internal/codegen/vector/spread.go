package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A spreader turns a kernel for one lane into one for a run of elements. Each node becomes as
// many vectors as the run needs at its width. They are made in turn, which interleaves them.
type spreader struct {
	kernel          *ir.Kernel
	graph           *ir.Graph
	bytes, elements int
	vectors         map[*ir.Node][]*ir.Node
	// paired says that vectors take the even and the odd elements in turn, which needs no shuffle.
	paired bool
	mates  map[*ir.Node][]*ir.Node // see [rowMates]
}

// spread returns the kernel for a run of elements, lowered for the target. Its exits become one, the first root.
func spread(k *ir.Kernel, t *Target, elements int) *ir.Kernel {
	s := &spreader{k, &ir.Graph{}, t.Bytes, elements, map[*ir.Node][]*ir.Node{}, inPairs(k) && elements%(t.Bytes/2) == 0, nil}
	if t.Rows {
		s.mates = rowMates(k)
	}
	var roots, rare []*ir.Node
	for _, n := range k.Live() {
		if n.Op == ir.OpExit {
			rare = append(rare, s.vectors[n.Args[0]]...)
		} else {
			s.vectors[n] = s.spread(n)
		}
		if n.Op == ir.OpSqrt && n.Width == ir.W64 && t.Sqrt != nil {
			rare = append(rare, s.relieveDivider(n, t)...)
		}
	}
	if len(rare) > 0 {
		roots = append(roots, s.graph.Add(ir.Attrs{Op: ir.OpExit}, anyOf(mergeTests(rare))))
	}
	roots = append(roots, s.all(k.Stores)...)
	spread := &ir.Kernel{Name: k.Name, Params: k.Params, Graph: s.graph, Stores: roots}
	return spread.Rewrite(t.Lower).Rewrite(func(n *ir.Node) *ir.Node {
		if n.Op == ir.OpBitcast {
			return n.Args[0]
		}
		return nil
	})
}

// inPairs reports whether all slices have 16-bit elements that the kernel takes apart by integer operations.
func inPairs(k *ir.Kernel) bool {
	return !slices.ContainsFunc(k.Params, func(p ir.Param) bool { return !p.Elem.Half() }) &&
		!slices.ContainsFunc(k.Live(), func(n *ir.Node) bool {
			return n.Op == ir.OpFromFloat16 || n.Op == ir.OpToFloat16 || n.Op == ir.OpRare || n.Width == ir.W64
		})
}

// pair returns the access to whole words that serves vector i of a load or store.
func (s *spreader) pair(n *ir.Node, i int) *ir.Node {
	attrs := n.Attrs
	attrs.Imm, attrs.Base = uint64(i&^1*s.lanes(ir.W32)), Whole
	if n.Op == ir.OpStore {
		even, odd := s.vectors[n.Args[0]][i&^1], s.vectors[n.Args[0]][i|1]
		return s.graph.Add(attrs, ir.Or(ir.Int{Node: even}, ir.Shl(ir.Int{Node: odd}, 16)).Node)
	}
	words := ir.Int{Node: s.graph.Add(attrs)}
	return []ir.Int{ir.And(words, 0xFFFF), ir.Shr(words, 16)}[i%2].Node
}

// zip returns one half of some complex numbers. Those that are only conjugated need not be taken apart.
func (s *spreader) zip(half int, re, im *ir.Node) *ir.Node {
	isPart := func(n *ir.Node, part uint64) bool {
		return n.Op == OpUnzip && n.Imm == part && slices.Equal(n.Args, re.Args)
	}
	if isPart(re, 0) && im.Op == ir.OpNeg && isPart(im.Args[0], 1) {
		signs := Constant(re, Repeat(ir.NewTable(re.Width, 0, re.Width.SignBit()), s.bytes))
		return ir.Xor(ir.Bits(ir.Float{Node: re.Args[half]}), ir.Int{Node: signs}).Node
	}
	return ir.Build(OpZip, re.Kind, half, re, im)
}

func (s *spreader) lanes(w ir.Width) int { return s.bytes / w.Bytes() }

// each makes the vectors of a value of width w.
func (s *spreader) each(w ir.Width, vector func(i int) *ir.Node) []*ir.Node {
	out := make([]*ir.Node, s.elements/s.lanes(w))
	for i := range out {
		out[i] = vector(i)
	}
	return out
}

func (s *spreader) all(nodes []*ir.Node) (vectors []*ir.Node) {
	for _, n := range nodes {
		vectors = append(vectors, s.vectors[n]...)
	}
	return vectors
}

func (s *spreader) spread(n *ir.Node) []*ir.Node {
	like := func(op ir.Op, imm int, args ...*ir.Node) *ir.Node {
		return s.graph.Add(ir.Attrs{Op: op, Type: n.Type, Imm: uint64(imm), Param: n.Param}, args...)
	}
	part := int(n.Imm)
	switch n.Op {
	case ir.OpRare, ir.OpLoop:
		args := append([]*ir.Node{anyOf(s.vectors[n.Args[0]])}, s.all(n.Args[1:])...)
		return []*ir.Node{s.graph.Add(n.Attrs, args...)}
	case ir.OpResult:
		before := len(s.all(n.Args[0].Args[1 : 1+part]))
		return s.each(n.Width, func(i int) *ir.Node { return s.vectors[n.Args[0]][0].Result(before + i) })
	case ir.OpLoopVar:
		return s.each(n.Width, func(int) *ir.Node { return s.graph.LoopVar(n.Type) })
	}

	// From here on, the Imm of a load or store is its offset in parts.
	lanes := s.lanes(n.Width)
	interleaved := s.kernel.Params[n.Param].Elem.Parts() == 2
	return s.each(n.Width, func(i int) *ir.Node {
		switch {
		case s.mates[n] != nil:
			return byRows(n, s.mates[n], s.vectors[n.Args[0]][i])
		case s.paired && (n.Op == ir.OpLoad || n.Op == ir.OpStore):
			return s.pair(n, i)
		case n.Op == ir.OpLoad && interleaved:
			return like(OpUnzip, part, like(n.Op, 2*i*lanes), like(n.Op, (2*i+1)*lanes))
		case n.Op == ir.OpLoad && s.kernel.Params[n.Param].Scalar:
			return like(n.Op, 0) // one broadcast serves every vector
		case n.Op == ir.OpLoad:
			return like(n.Op, part+i*lanes)
		case n.Op == ir.OpStore && interleaved:
			pair := s.kernel.Stores[slices.Index(s.kernel.Stores, n)-part:]
			return like(n.Op, (2*i+part)*lanes, s.zip(part, s.vectors[pair[0].Args[0]][i], s.vectors[pair[1].Args[0]][i]))
		case n.Op == ir.OpStore:
			return like(n.Op, i*lanes, s.vectors[n.Args[0]][i])
		case n.Op == ir.OpResize && n.Width == ir.W64:
			return like(OpWiden, i%2, s.vectors[n.Args[0]][i/2])
		case n.Op == ir.OpResize:
			return like(OpNarrow, 0, s.vectors[n.Args[0]][2*i:2*i+2]...)
		}
		args := make([]*ir.Node, len(n.Args))
		for j, a := range n.Args {
			args[j] = s.vectors[a][i]
		}
		return s.graph.Add(n.Attrs, args...)
	})
}
