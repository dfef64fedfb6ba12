package formula

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// Real data has NaN for a missing value, and one in a hundred puts a NaN in half of all blocks, which then
// take the general loop. But what a function makes of a NaN is known beforehand. So a kernel can hand
// the function an ordinary operand in its place, and put the known result in afterwards.
//
// This relies on one fact about the real functions of the catalog, which the tests check: beside a NaN, the other
// operands make no difference to the result, unless one of them is 0, 1 or infinite.

// applyAroundNaNs is k.Apply, but keeps the lanes that have a NaN off k's rare paths.
func applyAroundNaNs(k *ir.Kernel, args []*ir.Node) []*ir.Node {
	standIns, ok := ordinaryOperands(k, func(i int) (uint64, bool) { return args[i].Bits, args[i].Op == ir.OpConst })
	if !ok {
		return k.Apply(args...)
	}
	known, missing := resultsForNaN(k, args, standIns), missingLanes(k, args)
	if known == nil {
		return k.Apply(args...)
	}
	replaced := slices.Clone(args)
	for i, a := range args {
		if a.Op != ir.OpConst {
			replaced[i] = selectConstant(missing, standIns[i], a)
		}
	}
	results := k.Apply(replaced...)
	for i, p := range k.Outputs() {
		results[i] = selectConstant(missing, p.Elem.Extend(known[i]), results[i])
	}
	return results
}

// selectConstant returns the given bits where m is true, and n elsewhere.
func selectConstant(m ir.Mask, bits uint64, n *ir.Node) *ir.Node {
	if n.Kind == ir.KindFloat {
		return ir.Select(m, ir.Float{Node: n.Graph.Const(n.Type, bits)}, ir.Float{Node: n}).Node
	}
	return ir.ISelect(m, bits, ir.Int{Node: n}).Node
}

// OrdinaryOperands returns the bits of operands with which a step takes no rare path. It fails for one that has none.
func (n *Node) OrdinaryOperands() (bits []uint64, ok bool) {
	if n.Kind != Apply || !leanOf(n.Instance).kernel.Has(ir.OpRare) {
		return nil, false
	}
	return ordinaryOperands(n.Instance.Kernel, func(i int) (uint64, bool) { return n.Args[i].Bits, n.Args[i].Kind == Constant })
}

// ordinaryOperands returns the bits of operands that take no rare path, and are the same as any that are constants.
func ordinaryOperands(k *ir.Kernel, constant func(operand int) (bits uint64, is bool)) (bits []uint64, ok bool) {
	ordinary := k.Ordinary()
	for _, candidate := range []float64{0.75, 1.5} {
		bits = nil
		for i, p := range k.Inputs() {
			switch given, isConstant := constant(i); {
			case isConstant:
				bits = append(bits, given)
			case p.Elem.Kind() == ir.KindFloat:
				bits = append(bits, p.Elem.Format().Bits(candidate))
			default:
				bits = append(bits, 3)
			}
		}
		if _, ok = ordinary.Eval(bits); ok {
			break
		}
	}
	return bits, ok
}

// resultsForNaN returns the results for a NaN among the given operands. It returns nil if they depend on which that is.
func resultsForNaN(k *ir.Kernel, args []*ir.Node, operands []uint64) (known []uint64) {
	for i, p := range k.Inputs() {
		if args[i].Op == ir.OpConst || p.Elem.Kind() != ir.KindFloat {
			continue
		}
		withNaN := slices.Clone(operands)
		withNaN[i] = p.Elem.Format().Bits(ir.NaN)
		results, defined := k.Eval(withNaN)
		if !defined || known != nil && !slices.Equal(results, known) || !slices.Contains(results, withNaN[i]) {
			return nil
		}
		known = results
	}
	return known
}

// missingLanes returns where some operand is a NaN, and none is one of those that could matter beside it.
func missingLanes(k *ir.Kernel, args []*ir.Node) (missing ir.Mask) {
	var exceptions []ir.Mask
	for i, p := range k.Inputs() {
		x := ir.Float{Node: args[i]}
		switch {
		case x.Op == ir.OpConst:
			continue
		case p.Elem.Kind() == ir.KindInt:
			exceptions = append(exceptions, ir.IEqual(ir.Int{Node: args[i]}, 0))
			continue
		case p.Elem.Encoded():
			x = ir.Decode(ir.Int{Node: args[i]}, p.Elem)
		}
		exceptions = append(exceptions, ir.Equal(x, 0).Or(ir.Equal(x, 1)).Or(ir.IsInf(x)))
		if missing.Node == nil {
			missing = ir.IsNaN(x)
		} else {
			missing = missing.Or(ir.IsNaN(x))
		}
	}
	// A lone operand that is a NaN is no exception.
	for i := 0; len(exceptions) > 1 && missing.Node != nil && i < len(exceptions); i++ {
		missing = missing.AndNot(exceptions[i])
	}
	return missing
}
