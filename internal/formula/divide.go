package formula

import (
	"slices"
	"sort"
)

// A share is some of the work of a graph.
type share struct {
	steps    []*Node // each after those of its operands that the share computes
	outputs  []Output
	part     bool      // see Graph.Part
	fallback *Fallback // if set, the steps are for that
}

// divide returns a graph for each share, to be run in order. They all have the same ports: those
// given, and after them the temporaries.
//
// A value that a share uses but does not compute comes through a temporary, from the last share
// that did; no later share may compute it again. The temporary's shape is temporaryShape of
// the value. Once it has been read for the last time, it serves another value.
func (g *Graph) divide(ports []Port, shares []share, temporaryShape func(*Node) Shape) []*Graph {
	d := &divider{
		ports: slices.Clip(ports), temporaryShape: temporaryShape,
		values: make([]dividedValue, len(g.Nodes)), free: map[Port][]int{},
	}
	kept := d.findKept(shares)
	graphs := make([]*Graph, len(shares))
	for i, s := range shares {
		graphs[i] = d.build(i, s, kept[i])
	}
	for _, built := range graphs {
		built.Ports = d.ports
	}
	return graphs
}

type divider struct {
	ports          []Port
	temporaryShape func(*Node) Shape
	values         []dividedValue // by node of the undivided graph
	free           map[Port][]int // temporaries that hold nothing, by type and shape
}

type dividedValue struct {
	maker      int // the last share so far that computes it
	lastReader int // the last share that reads its temporary; zero if it has none
	temporary  int
	copy       *Node
	copiedTo   *Graph
}

// findKept returns, for each share, the values that it must keep for later ones.
func (d *divider) findKept(shares []share) [][]*Node {
	kept := make([][]*Node, len(shares))
	for i, s := range shares {
		use := func(n *Node) {
			if n.step() == nil || d.values[n.step().ID].maker == i {
				return
			}
			v, maker := &d.values[n.ID], d.values[n.step().ID].maker
			if v.lastReader == 0 {
				kept[maker] = append(kept[maker], n)
			}
			v.lastReader = i
		}
		for _, step := range s.steps {
			for _, a := range step.Args {
				use(a)
			}
			d.values[step.ID].maker = i
		}
		for _, o := range s.outputs {
			use(o.Node)
		}
	}
	return kept
}

// build returns the graph of the share with the given index.
func (d *divider) build(index int, s share, kept []*Node) *Graph {
	g := &Graph{Ports: d.ports, Part: s.part, Guard: d.guardFor(s, kept)}
	var spent []int // temporaries that no later share reads
	copyOf := func(n *Node) *Node {
		v := &d.values[n.ID]
		switch {
		case v.copiedTo == g:
		case n.step() == nil:
			v.copy, v.copiedTo = g.addNew(n.Attrs), g
		default:
			v.copy, v.copiedTo = g.addNew(Attrs{Kind: Read, Elem: n.Elem, Port: v.temporary}), g
			if v.lastReader == index {
				spent = append(spent, v.temporary)
			}
		}
		return v.copy
	}

	for _, step := range s.steps {
		args := make([]*Node, len(step.Args))
		for i, a := range step.Args {
			args[i] = copyOf(a)
		}
		for i, result := range g.Results(g.addNew(step.Attrs, args...)) {
			v := &d.values[step.ID+i]
			v.copy, v.copiedTo = result, g
		}
	}
	for _, o := range s.outputs {
		g.Outputs = append(g.Outputs, Output{o.Port, copyOf(o.Node)})
	}
	for _, n := range kept {
		d.values[n.ID].temporary = d.takeTemporary(n)
		g.Outputs = append(g.Outputs, Output{d.values[n.ID].temporary, copyOf(n)})
	}
	if g.Part {
		g.putReductionsFirst()
	}

	// These are freed only now, so that a graph never writes a temporary that it also reads.
	for _, port := range spent {
		d.free[d.ports[port]] = append(d.free[d.ports[port]], port)
	}
	return g
}

func (d *divider) takeTemporary(n *Node) (port int) {
	wanted := Port{Elem: n.Elem, Shape: d.temporaryShape(n)}
	if free := d.free[wanted]; len(free) > 0 {
		d.free[wanted] = free[:len(free)-1]
		return free[len(free)-1]
	}
	d.ports = append(d.ports, wanted)
	return len(d.ports) - 1
}

func (g *Graph) putReductionsFirst() {
	rank := func(o Output) int {
		if o.Kind == Reduce {
			return o.ID
		}
		return len(g.Nodes)
	}
	sort.SliceStable(g.Outputs, func(i, j int) bool { return rank(g.Outputs[i]) < rank(g.Outputs[j]) })
}

func sameShape(n *Node) Shape { return n.Shape }

// unlessIdle returns g, or nil if it writes nothing.
func unlessIdle(g *Graph) *Graph {
	if len(g.Outputs) == 0 {
		return nil
	}
	return g
}
