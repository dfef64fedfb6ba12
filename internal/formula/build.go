package formula

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// The methods here trust their callers, and package expr checks what users write.

// Input declares a port and returns its value.
func (g *Graph) Input(name string, e ir.Elem, s Shape) *Node {
	g.Ports = append(g.Ports, Port{Name: name, Elem: e, Shape: s})
	return g.add(Attrs{Kind: Read, Elem: e, Port: len(g.Ports) - 1})
}

// Output declares a port that receives n.
func (g *Graph) Output(name string, n *Node) {
	g.Ports = append(g.Ports, Port{Name: name, Elem: n.Elem, Shape: n.Shape, Output: true})
	g.Outputs = append(g.Outputs, Output{len(g.Ports) - 1, n})
}

// Constant returns the value with the given bits.
func (g *Graph) Constant(e ir.Elem, bits uint64) *Node {
	return g.add(Attrs{Kind: Constant, Elem: e, Bits: bits})
}

// Call returns the results of a function.
func (g *Graph) Call(in *defs.Instance, args ...*Node) []*Node {
	like := func(name string) *defs.Instance { return defs.Named(name).Instance(in.Variant) }
	kind := Apply
	switch f := in.Function; {
	case f.Composite():
		result := f.Reduction.Steps(composer{g}, in.T, termsOf(args))
		return []*Node{g.Nodes[result]}
	case f.Reduction != nil:
		kind = Reduce
	case f.Name == "Sub" && args[1].Shape < args[0].Shape:
		// The bits are the same, and addition has a kernel for a scalar.
		return g.Call(like("Add"), args[0], g.Call(like("Neg"), args[1])[0])
	case (f.Name == "Add" || f.Name == "Mul") && swapped(args[0], args[1]):
		args = []*Node{args[1], args[0]}
	}
	return g.Results(g.add(Attrs{Kind: kind, Elem: in.Params[0].Elem, Instance: in}, args...))
}

// swapped orders the operands of a function that commutes, with any scalar last.
func swapped(a, b *Node) bool { return a.Shape < b.Shape || a.Shape == b.Shape && a.ID > b.ID }

// Of returns the graph of one function, with ports named as its parameters.
func Of(in *defs.Instance) *Graph {
	g := &Graph{}
	var args []*Node
	for _, p := range in.Inputs() {
		args = append(args, g.Input(p.Name, p.Elem, map[bool]Shape{true: Uniform, false: PerElement}[p.Scalar]))
	}
	for i, n := range g.Call(in, args...) {
		g.Output(in.Params[i].Name, n)
	}
	return g.Pruned()
}

// A composer lets a definition write its steps. A term is the ID of a node.
type composer struct{ *Graph }

func (c composer) Apply(f *defs.Function, t ir.Elem, terms ...defs.Term) []defs.Term {
	args := make([]*Node, len(terms))
	for i, term := range terms {
		args[i] = c.Nodes[term]
	}
	return termsOf(c.Call(f.Instance(ir.Variant{T: t}), args...))
}

func termsOf(nodes []*Node) []defs.Term {
	terms := make([]defs.Term, len(nodes))
	for i, n := range nodes {
		terms[i] = defs.Term(n.ID)
	}
	return terms
}
