package ir

import (
	"slices"
)

// A Param is one slice of a kernel.
type Param struct {
	Name   string
	Elem   Elem
	Decl   string // the element type in the public signature: T, I, or Elem itself
	Output bool
	Scalar bool // one value serves all elements; scalars come last
}

// A Kernel is one function for one element type and rounding mode.
// Its loads all come before its stores, so that it can work in place.
type Kernel struct {
	Name   string
	Params []Param // the outputs, then the inputs
	Graph  *Graph
	Stores []*Node
	// Rows is zero, except in a kernel that [Fold] made.
	Rows int

	program []Statement
}

// Outputs returns the parameters that the kernel writes.
func (k *Kernel) Outputs() []Param {
	return k.Params[:slices.IndexFunc(k.Params, func(p Param) bool { return !p.Output })]
}

// Inputs returns the parameters that the kernel reads.
func (k *Kernel) Inputs() []Param { return k.Params[len(k.Outputs()):] }

// Slices returns the parameters that are not scalars.
func (k *Kernel) Slices() []Param {
	return slices.DeleteFunc(slices.Clone(k.Params), func(p Param) bool { return p.Scalar })
}

// Live returns the nodes that the results depend on.
func (k *Kernel) Live() []*Node { return k.Graph.Live(k.Stores...) }

func (k *Kernel) statements() []Statement {
	if k.program == nil {
		k.program = k.Graph.Structure(k.Stores...)
	}
	return k.program
}

// Rewrite copies the kernel. For each node, lower may return a replacement, or nil;
// it also sees the nodes that it adds.
func (k *Kernel) Rewrite(lower func(*Node) *Node) *Kernel {
	g := &Graph{Lower: lower, loopVars: k.Graph.loopVars}
	copies := map[*Node]*Node{}
	for _, n := range k.Live() {
		copies[n] = g.Add(n.Attrs, lookUpAll(copies, n.Args)...)
	}
	g.Lower = nil
	return &Kernel{Name: k.Name, Params: k.Params, Graph: g, Stores: lookUpAll(copies, k.Stores), Rows: k.Rows}
}

// Apply copies the kernel's work into the graph of the inputs, which are the
// parts of its own in order, and returns the parts of its outputs.
func (k *Kernel) Apply(inputs ...*Node) (outputs []*Node) {
	g, copies := inputs[0].Graph, map[*Node]*Node{}
	firstPart := make([]int, len(k.Params)+1)
	for i, p := range k.Params {
		firstPart[i+1] = firstPart[i] + map[bool]int{false: p.Elem.Parts()}[p.Output]
	}
	for _, n := range k.Live() {
		switch n.Op {
		case OpLoad:
			copies[n] = resize(inputs[firstPart[n.Param]+int(n.Imm)], n.Width)
		case OpLoopVar:
			copies[n] = g.LoopVar(n.Type)
		case OpStore:
			outputs = append(outputs, copies[n.Args[0]])
		case OpRare, OpLoop:
			copies[n] = g.Add(n.Attrs, lookUpAll(copies, n.Args)...)
			results(copies[n])
		default:
			copies[n] = g.Add(n.Attrs, lookUpAll(copies, n.Args)...)
		}
	}
	return outputs
}

// The shape of the kernels of reductions, which package reduce relies on.
const (
	FoldRows    = 8
	FoldColumns = 16
)

// Fold returns the kernel behind a reduction. Its input is groups of rows, each row of
// the given number of columns. It combines the rows of a group into one.
func Fold(name string, t Elem, rows, columns int, combine func(...Float) Float) *Kernel {
	k := Trace(name, Variant{T: t}, func(c *Call) {
		first := c.Float("x")
		column := make([]Float, rows)
		for row := range column {
			attrs := first.Attrs
			attrs.Imm = uint64(row * columns)
			column[row] = Float{c.graph.Add(attrs)}
		}
		c.SetFloat("dst", combine(column...))
	})
	k.Rows = rows
	return k
}

// Padding returns the bits that fill lanes past the end of an input: a value
// that is ordinary for most functions, so that it leads into no rare path.
func Padding(t Type) uint64 {
	if t.Kind == KindFloat {
		return t.Width.Bits(0.75)
	}
	return 1
}

func lookUpAll(copies map[*Node]*Node, nodes []*Node) []*Node {
	out := make([]*Node, len(nodes))
	for i, n := range nodes {
		out[i] = copies[n]
	}
	return out
}
