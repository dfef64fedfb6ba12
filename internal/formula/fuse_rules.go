package formula

import (
	"cmp"
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// These rules remove what a function does only because it cannot know its operands or its users.

// tidy applies those that serve every machine.
func tidy(k *ir.Kernel) *ir.Kernel {
	return k.Rewrite("keep-masks", keepMasks).Rewrite("known-numbers", useKnownNumbers).Rewrite("canonical-last", canonicalLast).Rewrite("store-uncut", storeUncut)
}

// keepMasks lets a condition stay a mask from one step to the next, where a bool would be the integer 0 or 1.
func keepMasks(n *ir.Node) *ir.Node {
	if len(n.Args) == 0 {
		return nil
	}
	if first := n.Args[0]; n.Op == ir.OpResize && n.Kind == ir.KindMask && first.Op == ir.OpResize {
		return first.Args[0]
	}
	x, isBool := maskOf(n.Args[0])
	y, bothBool := maskOf(n.Args[len(n.Args)-1])
	withOne := len(n.Args) == 2 && isConstant(n.Args[1], 1)
	asBool := func(m ir.Mask) *ir.Node { return ir.ISelect(m, ir.Int{Node: n}.Const(1), 0).Node }
	switch {
	case !isBool:
	case n.Op == ir.OpResize:
		return asBool(x)
	case n.Op == ir.OpAnyBits && withOne:
		return x.Node
	case n.Op == ir.OpIEqual && bothBool:
		return x.Xor(y).Not().Node
	case n.Op == ir.OpXor && withOne:
		return asBool(x.Not())
	case n.Op == ir.OpAnd && bothBool:
		return asBool(x.And(y))
	case n.Op == ir.OpOr && bothBool:
		return asBool(x.Or(y))
	case n.Op == ir.OpXor && bothBool:
		return asBool(x.Xor(y))
	}
	return nil
}

// maskOf returns the mask that a bool was made from.
func maskOf(n *ir.Node) (m ir.Mask, ok bool) {
	if n.Op == ir.OpSelect && n.Kind == ir.KindInt && isConstant(n.Args[1], 1) && isConstant(n.Args[2], 0) {
		return ir.Mask{Node: n.Args[0]}, true
	}
	return ir.Mask{}, false
}

func isConstant(n *ir.Node, bits uint64) bool { return n.Op == ir.OpConst && n.Bits == bits }

// useKnownNumbers drops the handling of NaN where a value cannot be one. It makes a clamp or a ReLU one instruction a bound.
func useKnownNumbers(n *ir.Node) *ir.Node {
	switch {
	case n.Op == ir.OpUnordered && n.Args[0] != n.Args[1]:
		for i, a := range n.Args {
			if isNumber(a) {
				return ir.IsNaN(ir.Float{Node: n.Args[1-i]}).Node
			}
		}
	case (n.Op == ir.OpLeast || n.Op == ir.OpGreatest) && isNumber(n.Args[0]) && isNumber(n.Args[1]):
		return cmp.Or(bounded(n.Args[0], n.Args[1], n), bounded(n.Args[1], n.Args[0], n))
	case n.Op == ir.OpSelect && testedForNaN(n.Args[0]) != nil:
		x := testedForNaN(n.Args[0])
		if isNumber(x) {
			return n.Args[2]
		}
		if isConstant(n.Args[1], n.Width.Bits(ir.NaN)) {
			return boundedKeepingNaN(x, n.Args[2])
		}
		return bounded(x, forNaN(x, n.Args[1]), n.Args[2])
	}
	return nil
}

// canonicalLast selects before it makes a NaN canonical, which is then done once for both arms.
func canonicalLast(n *ir.Node) *ir.Node {
	if n.Op != ir.OpSelect || n.Kind != ir.KindFloat || testedForNaN(n.Args[0]) != nil {
		return nil
	}
	a, b := ir.Uncanonical(ir.Float{Node: n.Args[1]}), ir.Uncanonical(ir.Float{Node: n.Args[2]})
	if a.Node == n.Args[1] || b.Node == n.Args[2] {
		return nil
	}
	return ir.Canonical(ir.Select(ir.Mask{Node: n.Args[0]}, a, b)).Node
}

// storeUncut stores a short integer as a step has made it. Only other steps need its upper bits set, as a store drops them.
func storeUncut(n *ir.Node) *ir.Node {
	if n.Op != ir.OpStore || n.Args[0].Op != ir.OpSar && n.Args[0].Op != ir.OpShr {
		return nil
	}
	down, up := n.Args[0], n.Args[0].Args[0]
	if up.Op == ir.OpShl && up.Shift == down.Shift && int(n.Width)-up.Shift == 8*n.Size {
		return n.Graph.Add(n.Attrs, up.Args[0])
	}
	return nil
}

// seldomNaN makes a stored NaN canonical on a rare path. One test then serves two vectors, and none is blended.
func seldomNaN(n *ir.Node) *ir.Node {
	if n.Op != ir.OpStore || n.Args[0].Kind != ir.KindFloat {
		return nil
	}
	if x := ir.Uncanonical(ir.Float{Node: n.Args[0]}); x.Node != n.Args[0] {
		return n.Graph.Add(n.Attrs, ir.RarelyNaN(x).Node)
	}
	return nil
}

// testedForNaN returns x if the mask is IsNaN(x), and otherwise nil.
func testedForNaN(mask *ir.Node) *ir.Node {
	if mask.Op == ir.OpUnordered && mask.Args[0] == mask.Args[1] {
		return mask.Args[0]
	}
	return nil
}

// isNumber reports whether a float is plainly never a NaN.
func isNumber(n *ir.Node) bool {
	switch n.Op {
	case ir.OpConst:
		return !math.IsNaN(n.Width.Value(n.Bits))
	case ir.OpMin, ir.OpMax: // which give their second operand for a NaN
		return n.Args[1].Op == ir.OpConst && isNumber(n.Args[1])
	case ir.OpSelect:
		return testedForNaN(n.Args[0]) == n.Args[2] && n.Args[1].Op == ir.OpConst && isNumber(n.Args[1])
	}
	return false
}

// forNaN returns what n is where x is a NaN.
func forNaN(x, n *ir.Node) *ir.Node {
	if n.Op == ir.OpSelect && testedForNaN(n.Args[0]) == x {
		return n.Args[1]
	}
	return n
}

// bounded returns one operation for "c if x is a NaN, and otherwise the extreme of x and c", or nil.
// Min and Max give c for a tie too, which is wrong only where c is the zero that should lose it.
func bounded(x, c, extreme *ir.Node) *ir.Node {
	ofBoth := slices.Equal(extreme.Args, []*ir.Node{x, c}) || slices.Equal(extreme.Args, []*ir.Node{c, x})
	if c.Op != ir.OpConst || !isNumber(c) || !ofBoth {
		return nil
	}
	switch {
	case extreme.Op == ir.OpGreatest && c.Bits != c.Width.SignBit():
		return ir.Build(ir.OpMax, ir.KindFloat, x, c)
	case extreme.Op == ir.OpLeast && c.Bits != 0:
		return ir.Build(ir.OpMin, ir.KindFloat, x, c)
	}
	return nil
}

// boundedKeepingNaN returns a cheaper form of "NaN if x is one, and otherwise the extreme of x and a constant", or nil.
// Min and Max pass on a NaN in their second operand, so the two bounds of a clamp share one test for it.
func boundedKeepingNaN(x, extreme *ir.Node) *ir.Node {
	place := slices.Index(extreme.Args, x)
	if extreme.Op != ir.OpGreatest && extreme.Op != ir.OpLeast || place < 0 {
		return nil
	}
	c, y := ir.Float{Node: extreme.Args[1-place]}, ir.Uncanonical(ir.Float{Node: x})
	switch {
	case c.Op != ir.OpConst || !isNumber(c.Node):
	case extreme.Op == ir.OpGreatest && c.Bits == 0:
		return ir.Canonical(ir.Add(ir.Max(c, y), 0)).Node // Max passes on a -0 too, and the sum makes it +0
	case extreme.Op == ir.OpGreatest:
		return ir.Canonical(ir.Max(c, y)).Node
	case c.Bits != c.Width.SignBit():
		return ir.Canonical(ir.Min(c, y)).Node
	}
	return nil
}
