package ir

import "slices"

// A span is a value at the two ends of a range of inputs. Between those it never turns back, and as a float it
// keeps its sign. So a value that is the same at both ends is the same throughout. Of any other, nothing is known.
type span [2]lane

var unknownSpan = span{{certainty: undefined}, {certainty: undefined}}

func (s span) varies() bool { return s[0] != s[1] }

// EvalRange returns the results of a kernel of one float, if it can show that they are the same for all
// inputs from one to the other. Those are the bits of numbers with one sign. The kernel must be flattened.
func (k *Kernel) EvalRange(from, to uint64) (outputs []uint64, constant bool) {
	spans := make([]span, len(k.Graph.Nodes))
	for _, n := range k.Live() {
		switch n.Op {
		case OpConst:
			spans[n.ID] = span{{bits: n.Bits}, {bits: n.Bits}}
		case OpLoad:
			spans[n.ID] = span{{bits: from}, {bits: to}}
		case OpStore:
			stored := spans[n.Args[0].ID]
			if stored.varies() || stored[0].certainty != known {
				return nil, false
			}
			outputs = append(outputs, stored[0].bits&Width(8*n.Size).allBits())
		case OpLoop, OpLoopVar, OpResult:
			spans[n.ID] = unknownSpan
		default:
			args := make([]span, len(n.Args))
			for i, a := range n.Args {
				args[i] = spans[a.ID]
			}
			spans[n.ID] = applyToSpans(n, args)
		}
	}
	return outputs, true
}

func applyToSpans(n *Node, args []span) span {
	atEnds := func() (result span) {
		for end := range result {
			lanes := make([]lane, len(args))
			for i, a := range args {
				lanes[i] = a[end]
			}
			result[end] = apply(n, lanes)
		}
		return result
	}
	result, varying := atEnds(), slices.IndexFunc(args, span.varies)
	if varying < 0 || n.Op == OpSelect && !args[0].varies() && args[0][0].certainty == known || isMonotonic(n, args, varying, result) {
		return result
	}
	// The operands that do not vary may still settle the result.
	for i, a := range args {
		if a.varies() {
			args[i] = unknownSpan
		}
	}
	return atEnds()
}

// isMonotonic reports whether result is a span, given the first operand that varies.
func isMonotonic(n *Node, args []span, varying int, result span) bool {
	x, w := args[varying], n.Args[varying].Width
	isSquare := n.Op == OpMul && n.Args[0] == n.Args[1]
	switch {
	case n.Op == OpUnordered:
		return true // as a span that varies holds no NaN
	case slices.ContainsFunc(args[varying+1:], span.varies) && !isSquare:
		return false
	case n.Op == OpSqrt && !result.varies():
		return true // even if that is a NaN
	}
	for _, end := range result {
		if end.certainty != known || n.Kind == KindFloat && (end.bits&^n.Width.SignBit() > n.Width.Bits(Inf) || (end.bits^result[0].bits)&n.Width.SignBit() != 0) {
			return false
		}
	}
	switch n.Op {
	case OpAdd, OpSub, OpMul, OpFMA, OpDiv, OpSqrt, OpRound, OpNeg, OpAbs, OpCopysign, OpMin, OpMax, OpLess, OpLessEq, OpULess, OpBitcast, OpNot:
		return true
	case OpILess:
		return (x[0].bits^x[1].bits)&w.SignBit() == 0
	case OpResize:
		return n.Kind != KindInt
	case OpIAdd, OpISub: // unless it wraps around on the way
		return varying == 0 && x[0].bits < x[1].bits == (result[0].bits < result[1].bits)
	case OpEqual:
		a, b, c := w.Value(x[0].bits), w.Value(x[1].bits), w.Value(args[1-varying][0].bits)
		return c < min(a, b) || c > max(a, b)
	}
	return false
}
