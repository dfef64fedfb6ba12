package ir

import "fmt"

// A Float is a floating-point lane.
type Float struct{ *Node }

// An Int is an integer lane, as wide as the floats beside it. Its arithmetic wraps.
type Int struct{ *Node }

// A Mask is a truth value for each lane.
type Mask struct{ *Node }

// A Complex is a pair of lanes.
type Complex struct{ Re, Im Float }

// Real is a floating-point operand. A constant is rounded to the format of the other operands.
type Real interface{ Float | float64 | int }

// Integer is an integer operand. A constant takes the width of the other operands.
type Integer interface{ Int | int | uint64 }

// An operand is a node, or a constant that has no width yet.
type operand struct {
	node  *Node
	value float64
	bits  uint64
}

// operandOf is not inlined, as each instance of each operation would get a copy of its switch.
//
//go:noinline
func operandOf[T Real | Integer](v T) operand {
	switch v := any(v).(type) {
	case Float:
		return operand{node: v.Node}
	case Int:
		return operand{node: v.Node}
	case float64:
		return operand{value: v}
	case int:
		return operand{value: float64(v), bits: uint64(v)}
	case uint64:
		return operand{bits: v}
	}
	panic("unreachable")
}

// resolve gives the constants among the operands the width of the first node, or else that of like.
func resolve(kind Kind, like *Node, operands ...operand) []*Node {
	for _, o := range operands {
		if o.node != nil {
			like = o.node
			break
		}
	}
	if like == nil {
		panic("ir: every operand is a constant")
	}
	t := Type{kind, like.Width}
	nodes := make([]*Node, len(operands))
	for i, o := range operands {
		switch {
		case o.node == nil && kind == KindFloat:
			nodes[i] = like.Graph.Const(t, t.Width.Bits(o.value))
		case o.node == nil:
			nodes[i] = like.Graph.Const(t, o.bits)
		case o.node.Type != t:
			panic(fmt.Sprintf("ir: operands of %d and %d bits", t.Width, o.node.Width))
		default:
			nodes[i] = o.node
		}
	}
	return nodes
}

func floats[A, B Real](a A, b B) []*Node {
	return resolve(KindFloat, nil, operandOf(a), operandOf(b))
}

func ints[A, B Integer](a A, b B) []*Node {
	return resolve(KindInt, nil, operandOf(a), operandOf(b))
}

// Build adds an operation whose result is as wide as its first operand.
func Build(op Op, kind Kind, args ...*Node) *Node { return BuildWith(Attrs{Op: op}, kind, args...) }

// BuildWith is [Build] for an operation that has attributes.
// Inlined in every definition, it would swell every program that runs a formula.
//
//go:noinline
func BuildWith(attrs Attrs, kind Kind, args ...*Node) *Node {
	attrs.Type = Type{kind, args[0].Width}
	return args[0].Graph.Add(attrs, args...)
}

func floatOp(op Op, args ...*Node) Float { return Float{Build(op, KindFloat, args...)} }
func intOp(op Op, args ...*Node) Int     { return Int{Build(op, KindInt, args...)} }
func maskOp(op Op, args ...*Node) Mask   { return Mask{Build(op, KindMask, args...)} }

// resize converts n to width w.
func resize(n *Node, w Width) *Node {
	if n.Width == w {
		return n
	}
	return n.Graph.Add(Attrs{Op: OpResize, Type: Type{n.Kind, w}}, n)
}

// Const returns v in the format of x.
func (x Float) Const(v float64) Float { return Float{x.Graph.Const(x.Type, x.Width.Bits(v))} }

// Const returns v at the width of i.
func (i Int) Const(v int) Int { return Int{i.Graph.Const(i.Type, uint64(v))} }

// To rounds x to the nearest value of format w.
func (x Float) To(w Width) Float { return Float{resize(x.Node, w)} }

// To extends the sign of i, or keeps its low bits.
func (i Int) To(w Width) Int { return Int{resize(i.Node, w)} }
