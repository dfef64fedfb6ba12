package formula

import (
	"slices"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// The methods here trust their callers, and package expr checks what users write.

// catalog has the functions that the compiler itself writes into graphs. To only recognise one, which is
// done for every node, it goes by the name.
var catalog defs.Catalog

// Input declares a port and returns its value.
func (g *Graph) Input(name string, e ir.Elem, s Shape) *Node {
	g.Ports = append(g.Ports, Port{Name: name, Elem: e, Shape: s})
	return g.add(Attrs{Kind: Read, Elem: e, Port: len(g.Ports) - 1})
}

// Output declares a port that receives n.
func (g *Graph) Output(name string, n *Node) {
	e := n.Elem
	if n.Kind == Apply { // the port shows the type that the function declares, such as num.Class
		e = n.Instance.Params[0].Elem
	}
	g.Ports = append(g.Ports, Port{Name: name, Elem: e, Shape: n.Shape, Output: true})
	g.Outputs = append(g.Outputs, Output{len(g.Ports) - 1, n})
}

// Constant returns the value with the given bits.
func (g *Graph) Constant(e ir.Elem, bits uint64) *Node {
	return g.add(Attrs{Kind: Constant, Elem: e, Bits: bits})
}

// Call returns the results of a function. A composite reduction becomes its steps, and needs [Graph.AllowComposites].
func (g *Graph) Call(in *defs.Instance, args ...*Node) []*Node {
	kind := Apply
	switch f := in.Function; {
	case (f.Reduction != nil || f.Scans()) && !slices.ContainsFunc(args, func(a *Node) bool { return a.Shape == PerElement }):
		return g.Results(g.add(Attrs{Kind: OverRows, Elem: in.Params[0].Elem.Underlying(), Instance: in, composer: g.composer}, args...))
	case in.Composite():
		result, _ := g.composer.steps(g, in, args)
		return []*Node{result}
	case f.Reduction != nil:
		kind = Reduce
	case f.Scans():
		kind = Scan
	case f.Name == "Complex": // whose result has too many bits for a constant
	case !slices.ContainsFunc(args, func(a *Node) bool { return a.Kind != Constant }):
		return g.evaluate(in, args)
	case plainCase(f, args) != nil:
		return g.plain(plainCase(f, args), args[0])
	case f.Name == "Clamp":
		return g.steps(catalog.Min(), in.T, g.step(catalog.Max(), in.T, args[0], args[1]), args[2])
	case f.Name == "Sub" && args[1].Shape < args[0].Shape:
		// The bits are the same, and addition has a scalar form.
		return g.Call(catalog.Add().Instance(in.Variant), args[0], g.step(catalog.Neg(), in.T, args[1]))
	case f.Commutes && swapped(args[0], args[1]):
		args = []*Node{args[1], args[0]}
	}
	return g.Results(g.add(Attrs{Kind: kind, Elem: in.Params[0].Elem.Underlying(), Instance: in}, args...))
}

// ColumnSum returns the sum of each column, by the given addition.
func (g *Graph) ColumnSum(add *defs.Instance, x *Node) *Node {
	return g.add(Attrs{Kind: ColumnSum, Elem: x.Elem, Instance: add}, x)
}

// evaluate returns the results of a function of constants, which the interpreter gives with the bits of any back end.
func (g *Graph) evaluate(in *defs.Instance, constants []*Node) (results []*Node) {
	operands := make([]uint64, len(constants))
	for i, c := range constants {
		operands[i] = c.Bits
	}
	bits, _ := in.Eval(operands)
	for i, p := range in.Outputs() {
		results = append(results, g.Constant(p.Elem.Underlying(), bits[i]))
	}
	return results
}

// steps is Call for a function that has one instance for each type.
func (g *Graph) steps(f *defs.Function, t ir.Elem, args ...*Node) []*Node {
	return g.Call(f.Instance(ir.Variant{T: t}), args...)
}

// step returns the first result of [Graph.steps].
func (g *Graph) step(f *defs.Function, t ir.Elem, args ...*Node) *Node {
	return g.steps(f, t, args...)[0]
}

// OnCPU returns the instance whose kernel a CPU calls for a node that applies
// a function: if it can, one that takes the last operand as a scalar.
func (n *Node) OnCPU() *defs.Instance {
	if f := n.Instance.Function.ScalarForm; f != nil && n.Args[1].Shape < n.Shape {
		if in := f.Instance(n.Instance.Variant); in != nil {
			return in
		}
	}
	return n.Instance
}

// swapped reports whether the operands of a function that commutes should change places. One order
// makes x+y and y+x the same node, and it has any scalar last, where a scalar form takes it.
func swapped(a, b *Node) bool { return a.Shape < b.Shape || a.Shape == b.Shape && a.ID > b.ID }

// Of returns the graph that calls one function, with ports named as its parameters.
func Of(in *defs.Instance) *Graph {
	g := &Graph{}
	g.AllowComposites()
	g.declareOutputs(in, g.Call(in, g.declareInputs(in)...))
	return g.Pruned()
}

func (g *Graph) declareInputs(in *defs.Instance) (args []*Node) {
	for _, p := range in.Inputs() {
		shape := PerElement
		if p.Scalar {
			shape = Uniform
		}
		args = append(args, g.Input(p.Name, p.Elem, shape))
	}
	return args
}

func (g *Graph) declareOutputs(in *defs.Instance, results []*Node) {
	for i, p := range in.Outputs() {
		g.Output(p.Name, results[i])
	}
}
