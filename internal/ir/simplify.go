package ir

// simplify returns a cheaper node with the same value, or nil. [Graph.Add] tries it on every node.
func simplify(n *Node) *Node {
	if n.Graph.Untyped {
		return nil
	}
	if folded := foldConstants(n); folded != nil {
		return folded
	}
	if (n.Op == OpIAdd || n.Op == OpXor) && n.Args[1].Op == OpConst && n.Args[1].Bits == 0 {
		return n.Args[0]
	}
	switch n.Op {
	case OpBitcast, OpNeg, OpNot:
		// Each of these undoes itself.
		if n.Args[0].Op == n.Op {
			return n.Args[0].Args[0]
		}
	case OpAbs:
		if inner := n.Args[0]; inner.Op == OpAbs {
			return inner
		}
	case OpIAdd:
		// (i - a) + b = i + (b - a)
		if inner := n.Args[0]; inner.Op == OpISub && inner.Args[1].Op == OpConst && n.Args[1].Op == OpConst {
			return IAdd(Int{inner.Args[0]}, n.Args[1].Bits-inner.Args[1].Bits).Node
		}
	case OpShl, OpShr, OpSar:
		if n.Shift == 0 {
			return n.Args[0]
		}
		if n.Op == OpShl {
			return simplifyShl(n)
		}
	case OpShlBy, OpShrBy, OpSarBy:
		if count := n.Args[1]; count.Op == OpConst {
			return shiftByConstant(n.Op, Int{n.Args[0]}, count.Bits).Node
		}
	case OpIMul, OpMulWide:
		return simplifyProduct(n)
	case OpUDiv:
		if divisor := n.Args[1]; divisor.Op == OpConst {
			return divideByConstant(Int{n.Args[0]}, divisor.Bits).Node
		}
	}
	return nil
}

// shiftByConstant is one of the shifts by a count of each lane's own, where that is the same for all.
func shiftByConstant(op Op, a Int, count uint64) Int {
	last := uint64(a.Width) - 1
	switch {
	case op == OpSarBy:
		return Sar(a, int(min(count, last)))
	case count > last:
		return a.Const(0)
	case op == OpShlBy:
		return Shl(a, int(count))
	}
	return Shr(a, int(count))
}

func simplifyShl(n *Node) *Node {
	inner, kept := n.Args[0], n.Width.allBits()>>n.Shift
	switch {
	case inner.Op == OpShr && inner.Shift == n.Shift:
		return And(Int{inner.Args[0]}, kept<<n.Shift).Node
	case inner.Op == OpAnd && inner.Args[1].Op == OpConst && inner.Args[1].Bits == kept:
		// The mask clears only bits that the shift drops.
		return Shl(Int{inner.Args[0]}, n.Shift).Node
	}
	return nil
}

// foldConstants evaluates an operation whose operands are all constants. There are no constant masks.
func foldConstants(n *Node) *Node {
	if len(n.Args) == 0 || n.Op >= CommonOps || n.Kind&AnyNumber == 0 {
		return nil
	}
	for _, a := range n.Args {
		if a.Op != OpConst {
			return nil
		}
	}
	args := make([]lane, len(n.Args))
	for i, a := range n.Args {
		args[i].bits = a.Bits
	}
	return n.Graph.Const(n.Type, apply(n, args).bits)
}
