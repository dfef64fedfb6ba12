package ir

import (
	"slices"

	"github.com/devmath-go/devmath/num"
)

// A Variant picks one of the kernels of a function.
type Variant struct {
	T    Elem
	I    Elem // the second type parameter, if there is one
	Mode num.Rounding
}

// A Call is a definition's view of its arguments. The order in which it names its
// outputs, and its inputs, is their order in the signature.
type Call struct {
	Variant
	graph           *Graph
	inputs, outputs []Param
	stores          []*Node // held back, to follow all the loads
}

// Trace runs a definition and returns the kernel that it describes.
func Trace(name string, v Variant, body func(*Call)) *Kernel {
	c := &Call{Variant: v, graph: &Graph{}}
	body(c)
	for _, store := range c.stores {
		c.graph.append(store)
	}
	// The outputs come first, and only now is their number known. Nothing is added after this.
	for _, n := range c.graph.Nodes {
		if n.Op == OpLoad {
			n.Param += len(c.outputs)
		}
	}
	c.graph.known = nil
	k := &Kernel{Name: name, Params: slices.Concat(c.outputs, c.inputs), Graph: c.graph, Stores: c.stores}
	return k.After("trace")
}

// load declares an input, and returns its parts in lanes of at least the given width.
func (c *Call) load(p Param, least Width) []*Node {
	parts := make([]*Node, p.Elem.Parts())
	for i := range parts {
		t := Type{p.Elem.Lane().Kind, max(p.Elem.Width(), least)}
		parts[i] = c.graph.Add(Attrs{Op: OpLoad, Type: t, Param: len(c.inputs), Offset: i, Size: p.Elem.PartSize()})
	}
	c.inputs = append(c.inputs, p)
	return parts
}

func (c *Call) store(p Param, parts ...*Node) {
	for i, part := range parts {
		attrs := Attrs{Op: OpStore, Type: Type{Width: part.Width}, Param: len(c.outputs), Offset: i, Size: p.Elem.PartSize()}
		c.stores = append(c.stores, &Node{Attrs: attrs, Args: []*Node{part}, Graph: c.graph})
	}
	p.Output = true
	c.outputs = append(c.outputs, p)
}

// Load declares any input, and returns it as it is stored. A complex one is a [Whole].
func (c *Call) Load(p Param) *Node { return Whole(c.load(p, W32)) }

// LoadsOf declares the inputs of another kernel, and returns their parts, in lanes as wide as it has them.
func (c *Call) LoadsOf(k *Kernel) (parts []*Node) {
	widths := make([]Width, len(k.Params))
	for _, n := range k.Graph.Nodes {
		if n.Op == OpLoad {
			widths[n.Param] = n.Width
		}
	}
	for i, p := range k.Params {
		if !p.Output {
			parts = append(parts, c.load(p, widths[i])...)
		}
	}
	return parts
}

// Store is the counterpart of [Call.Load].
func (c *Call) Store(p Param, stored *Node) { c.store(p, PartsOf(stored)...) }

// AsLoaded returns what storing a lane as an element, and loading it again, would give.
// An integer is cut to the size of the element, and taken for the bits of a float if that is one.
func AsLoaded(lane *Node, e Elem) *Node {
	if lane.Kind == KindFloat {
		return lane
	}
	i, spare := Int{lane}.To(e.Width()), int(e.Width())-8*e.Size()
	switch {
	case e.Lane().Kind == KindFloat:
		return FromBits(i).Node
	case e.Signed():
		return Sar(Shl(i, spare), spare).Node
	}
	return Shr(Shl(i, spare), spare).Node
}

// Const returns the constant with the given bits, for a kernel that has no input to give it a width.
func (c *Call) Const(t Type, bits uint64) *Node { return c.graph.Const(t, bits) }

// TypeT and TypeI stand for the type parameters where an element type is asked for.
const (
	TypeT Elem = "T"
	TypeI Elem = "I"
)

func (c *Call) param(name string, e Elem) Param {
	p := Param{Name: name, Elem: e, Decl: string(e)}
	switch e {
	case TypeT:
		p.Elem = c.T
	case TypeI:
		p.Elem = c.I
	}
	return p
}

// Input declares an input of type e, and returns it as it is stored: a 16-bit float as its encoding.
func (c *Call) Input(name string, e Elem) *Node { return c.Load(c.param(name, e)) }

// Output is the counterpart of [Call.Input].
func (c *Call) Output(name string, e Elem, stored *Node) { c.Store(c.param(name, e), stored) }

// Encoding declares an input of type T, and returns its bits.
func (c *Call) Encoding(name string) Int {
	stored := c.Input(name, TypeT)
	if stored.Kind == KindFloat {
		return Bits(Float{stored})
	}
	return Int{stored}
}

// SetEncoding declares an output of type T by its bits.
func (c *Call) SetEncoding(name string, bits Int) {
	if c.T.Encoded() {
		c.Output(name, TypeT, bits.Node)
	} else {
		c.Output(name, TypeT, FromBits(bits).Node)
	}
}

// Float declares an input of type T. A 16-bit one becomes a float32.
func (c *Call) Float(name string) Float { return Decode(c.Encoding(name), c.T) }

// Scalar declares an input of type T that has one value for all elements.
func (c *Call) Scalar(name string) Float {
	x := c.Float(name)
	c.inputs[len(c.inputs)-1].Scalar = true
	return x
}

// Complex declares an input of the complex type T.
func (c *Call) Complex(name string) Complex {
	parts := c.load(c.param(name, TypeT), W32)
	return Complex{Float{parts[0]}, Float{parts[1]}}
}

// Int declares an input of integer type e. Its sign is extended to the width of T.
func (c *Call) Int(name string, e Elem) Int { return Int{c.load(c.param(name, e), c.T.Width())[0]} }

// SetFloat declares an output of type T.
func (c *Call) SetFloat(name string, x Float) { c.SetEncoding(name, Encode(x, c.T, c.Mode)) }

// SetComplex declares an output of the complex type T.
func (c *Call) SetComplex(name string, z Complex) {
	c.store(c.param(name, TypeT), z.Re.Node, z.Im.Node)
}

// SetInt declares an output of integer type e, which must be able to hold i.
func (c *Call) SetInt(name string, e Elem, i Int) { c.Output(name, e, i.Node) }

// SetBool declares an output of type bool.
func (c *Call) SetBool(name string, m Mask) { c.SetInt(name, Bool, ISelect(m, 1, 0)) }
