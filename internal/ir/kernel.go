package ir

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
)

// A Param is one slice or scalar of a kernel.
type Param struct {
	Name   string
	Elem   Elem
	Decl   string // the element type in the public signature: T, I, or Elem itself
	Output bool
	Scalar bool // one value serves all elements; scalars come last
	Scan   bool // the output gets the running sums, along each row, of what is stored to it

	// Only a kernel on rows, whose Columns is set, has these.
	Extent Extent
	Fold   *Reducer // if set, the output gets one value for each row: the reduction of all that is stored to it
	Gap    int      // how many elements lie between two rows, which must be no shorter than a vector

	// Only a kernel that is made at run time has these.
	Prefetch int  // if not zero, how many bytes ahead to ask for the slice, which the kernel need not touch otherwise
	Streams  bool // whether the caller may ask for an output to be stored past the cache
	// A complex scalar is passed as two real ones. Imaginary marks the second, which lies after the first in the caller's memory.
	Imaginary bool
}

// An Extent says what a slice has one value for.
type Extent uint8

// The extents.
const (
	EachElement Extent = iota
	EachRow
	EachColumn
)

// A Kernel is one function for one element type and rounding mode.
// Its loads all come before its stores, so that it can work in place.
type Kernel struct {
	Name   string
	Params []Param // the outputs, then the inputs
	Graph  *Graph
	Stores []*Node
	// Exits are empty, except after [Kernel.Ordinary].
	Exits []*Node
	// Lines, if not zero, makes it a fold, which combines so many lines of its inputs into one: see [Reducer.GroupKernel].
	Lines int
	// Columns, if not zero, makes it a kernel on rows of that length, which is called with a number of rows.
	Columns int
	// Compact says that the size of its code counts for more than the last of its speed.
	Compact bool
	// Tolerant are forms of an element-wise kernel with the same results, for which more
	// values are ordinary: see package tolerant. Each may get a block loop. No pass hands them on.
	Tolerant []*Kernel

	// The statements that [Kernel.Walk] goes through, made on first use.
	walkOnce sync.Once
	walked   []laneStatement
}

// Outputs returns the parameters that the kernel writes.
func (k *Kernel) Outputs() []Param {
	count := 0
	for count < len(k.Params) && k.Params[count].Output {
		count++
	}
	return k.Params[:count]
}

// Inputs returns the parameters that the kernel reads.
func (k *Kernel) Inputs() []Param { return k.Params[len(k.Outputs()):] }

// Slices returns the parameters that are not scalars.
func (k *Kernel) Slices() []Param {
	return slices.DeleteFunc(slices.Clone(k.Params), func(p Param) bool { return p.Scalar })
}

// Scans reports whether an output gets running sums.
func (k *Kernel) Scans() bool {
	return slices.ContainsFunc(k.Outputs(), func(p Param) bool { return p.Scan })
}

// Roots returns the nodes that have an effect: the exits, then the stores.
func (k *Kernel) Roots() []*Node { return slices.Concat(k.Exits, k.Stores) }

// Live returns the roots and the nodes that they depend on, in order.
func (k *Kernel) Live() []*Node { return k.Graph.Live(k.Roots()...) }

// Has reports whether a live node has one of the operations.
func (k *Kernel) Has(ops ...Op) bool {
	return slices.ContainsFunc(k.Live(), func(n *Node) bool { return slices.Contains(ops, n.Op) })
}

// With returns a kernel with the signature of k and another body.
func (k *Kernel) With(g *Graph, exits, stores []*Node) *Kernel {
	return &Kernel{Name: k.Name, Params: k.Params, Lines: k.Lines, Columns: k.Columns, Compact: k.Compact, Graph: g, Exits: exits, Stores: stores}
}

// Renamed returns the same kernel under another name.
func (k *Kernel) Renamed(name string) *Kernel {
	renamed := k.With(k.Graph, k.Exits, k.Stores)
	renamed.Name = name
	return renamed
}

// Tolerating returns the same kernel with the given [Kernel.Tolerant].
func (k *Kernel) Tolerating(forms []*Kernel) *Kernel {
	copied := k.Renamed(k.Name)
	copied.Tolerant = forms
	return copied
}

// Key returns a text that two kernels share exactly if they differ in nothing but names.
func (k *Kernel) Key() string {
	key := fmt.Appendln(nil, k.Lines, k.Columns)
	for _, p := range k.Params {
		if p.Fold != nil {
			key = append(key, p.Fold.Name...)
		}
		key = fmt.Appendln(key, p.Elem, p.Output, p.Scalar, p.Scan, p.Extent, p.Gap, p.Prefetch, p.Streams)
	}
	position := make([]int, len(k.Graph.Nodes))
	for i, n := range k.Live() {
		position[n.ID] = i
		fields := []int{int(n.Op), int(n.Kind), int(n.Width), n.Param, n.Offset, n.Size, n.Index, n.Shift, int(n.Mode), len(n.Table), len(n.Args)}
		for _, a := range n.Args {
			fields = append(fields, position[a.ID])
		}
		for _, field := range fields {
			key = binary.AppendUvarint(key, uint64(field))
		}
		key = append(binary.AppendUvarint(key, n.Bits), n.Table...)
	}
	for _, form := range k.Tolerant {
		key = append(key, form.Key()...)
	}
	return string(key)
}

// Apply inlines the kernel in the graph of the given nodes, which stand for
// the parts of its inputs in order. It returns the parts of its outputs.
func (k *Kernel) Apply(inputs ...*Node) (outputs []*Node) {
	g, copied := inputs[0].Graph, make(copies, len(k.Graph.Nodes))
	partsOf := make([][]*Node, len(k.Params))
	for i, p := range k.Params {
		if !p.Output {
			partsOf[i], inputs = inputs[:p.Elem.Parts()], inputs[p.Elem.Parts():]
		}
	}
	for _, n := range k.Live() {
		switch n.Op {
		case OpLoad:
			copied[n.ID] = resize(partsOf[n.Param][n.Offset], n.Width)
		case OpStore:
			outputs = append(outputs, copied[n.Args[0].ID])
		default:
			copied.add(g, n)
		}
	}
	return outputs
}

// Padding returns the bits that fill lanes past the end of an input: a value
// that is ordinary for most functions, so that it leads into no rare path.
func Padding(t Type) uint64 {
	if t.Kind == KindFloat {
		return t.Width.Bits(0.75)
	}
	return 1
}

// Padding is [Padding] for an element of type e in its lane, where a float may be an encoding.
func (e Elem) Padding() uint64 {
	if e.Encoded() {
		return e.Format().Bits(W64.Value(Padding(Float64.Lane())))
	}
	return Padding(e.Lane())
}
