package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A vectorizer turns a kernel for one lane into one for a run of elements. Each node becomes as
// many vectors as the run needs at its width, one right after the other, which interleaves them.
type vectorizer struct {
	kernel   *ir.Kernel
	target   *Target
	graph    *ir.Graph
	elements int
	vectors  [][]*ir.Node // by the ID of the node for one lane

	paired   bool                    // see [inPairs]
	granular bool                    // see [inAnyOrder]
	records  map[*ir.Node][]*ir.Node // see [recordsOf]
	counters []*ir.Node              // see [countersOf]
}

func newVectorizer(k *ir.Kernel, t *Target, elements int) *vectorizer {
	v := &vectorizer{kernel: k, target: t, graph: &ir.Graph{}, elements: elements, vectors: make([][]*ir.Node, len(k.Graph.Nodes))}
	v.counters = countersOf(k)
	v.granular = t.SlowCrossing && inAnyOrder(k, t)
	if t.LoadsRecords {
		v.records = recordsOf(k)
	}
	return v
}

// vectorize is the pass that makes the kernel for a run of elements. All its exits become one.
func vectorize(k *ir.Kernel, t *Target, elements int) *ir.Kernel {
	v := newVectorizer(k, t, elements)
	v.paired = elements%(2*t.Lanes(ir.W32)) == 0 && inPairs(k)
	// A square root by multiplication may be wrong in a lane, which must then leave for the general loop. So only
	// a kernel that has exits can use it, and only if it has no loop, from within which no exit can be taken.
	movesRoots := t.Sqrt != nil && len(k.Exits) > 0 && !k.Has(ir.OpLoop)
	var leaveIf, exits []*ir.Node
	for _, n := range k.Live() {
		if n.Op == ir.OpExit {
			leaveIf = append(leaveIf, v.vectors[n.Args[0].ID]...)
			continue
		}
		if n.Op != ir.OpStore {
			v.vectors[n.ID] = v.node(n)
		}
		if n.Op == ir.OpSqrt && movesRoots && n.Width <= t.WidestSqrt {
			leaveIf = append(leaveIf, v.relieveDivider(n, cost.RootsOnMultipliers(k, n.Width, elements/t.Lanes(n.Width)))...)
		}
	}
	// The stores come last, as each of the two for a complex number needs both parts.
	for _, n := range k.Stores {
		v.vectors[n.ID] = v.node(n)
	}
	if leaveIf != nil {
		exits = append(exits, ir.Build(ir.OpExit, ir.KindNone, anyOf(mergeTests(leaveIf))))
	}
	return k.With(v.graph, exits, v.all(k.Stores)).After("vectorize")
}

// relieveDivider moves the first vectors of the square root n to the multipliers, and returns the masks of their doubts.
func (v *vectorizer) relieveDivider(n *ir.Node, count int) (doubts []*ir.Node) {
	roots := v.vectors[n.ID]
	for i := range count {
		root, doubt := v.target.Sqrt(ir.Float{Node: v.vectors[n.Args[0].ID][i]})
		roots[i], doubts = root.Node, append(doubts, doubt.Node)
	}
	return doubts
}

// each makes the vectors of a value of width w.
func (v *vectorizer) each(w ir.Width, vector func(i int) *ir.Node) []*ir.Node {
	out := make([]*ir.Node, v.elements/v.target.Lanes(w))
	for i := range out {
		out[i] = vector(i)
	}
	return out
}

// all returns the vectors of all the nodes.
func (v *vectorizer) all(nodes []*ir.Node) (vectors []*ir.Node) {
	for _, n := range nodes {
		vectors = append(vectors, v.vectors[n.ID]...)
	}
	return vectors
}

// node returns the vectors of n, whose operands have theirs.
func (v *vectorizer) node(n *ir.Node) []*ir.Node {
	switch n.Op {
	case ir.OpLoop:
		v.loop(n)
		return nil
	case ir.OpRare:
		// One branch serves all the vectors.
		args := append([]*ir.Node{anyOf(v.vectors[n.Args[0].ID])}, v.all(n.Args[1:])...)
		results := v.graph.Add(n.Attrs, args...).Results
		for _, r := range n.Results {
			count := v.elements / v.target.Lanes(r.Width)
			v.vectors[r.ID], results = results[:count], results[count:]
		}
		return nil
	case ir.OpResult:
		return v.vectors[n.ID]
	case ir.OpLoopVar:
		return v.loopVar(n)
	case ir.OpFetch:
		return v.each(n.Width, func(i int) *ir.Node { return v.fetch(n, i) })
	case ir.OpLoad:
		return v.each(n.Width, func(i int) *ir.Node { return v.load(n, i) })
	case OpLoadOr:
		return v.each(n.Width, func(i int) *ir.Node {
			return v.access(n, n.Offset+i*v.target.Lanes(n.Width), v.vectors[n.Args[0].ID][i])
		})
	case opPartner, opUniform:
		return v.each(n.Width, func(i int) *ir.Node { return v.across(n, i) })
	case ir.OpStore:
		return v.each(n.Width, func(i int) *ir.Node { return v.store(n, i) })
	case ir.OpResize:
		return v.each(n.Width, func(i int) *ir.Node { return v.resize(n, i) })
	}
	if fields := v.records[n]; fields != nil {
		table := recordTable(fields)
		return v.each(n.Width, func(i int) *ir.Node { return lookUpField(table, slices.Index(fields, n), v.vectors[n.Args[0].ID][i]) })
	}
	return v.each(n.Width, func(i int) *ir.Node {
		args := make([]*ir.Node, len(n.Args))
		for j, a := range n.Args {
			args[j] = v.vectors[a.ID][i]
		}
		return v.graph.Add(n.Attrs, args...)
	})
}

func (v *vectorizer) resize(n *ir.Node, i int) *ir.Node {
	from := v.vectors[n.Args[0].ID]
	if n.Width == ir.W64 {
		return v.graph.Add(ir.Attrs{Op: OpWiden, Type: n.Type, Index: i % 2}, from[i/2])
	}
	return v.graph.Add(ir.Attrs{Op: OpNarrow, Type: n.Type}, from[2*i], from[2*i+1])
}
