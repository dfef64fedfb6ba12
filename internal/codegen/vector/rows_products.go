package vector

import "github.com/devmath-go/devmath/internal/ir"

// fuseExactProducts adds a product of two widened float32 values by an FMA. Such a
// product is exact in float64, so the sum has the same bits, from one instruction less.
func fuseExactProducts(n *ir.Node) *ir.Node {
	if n.Op != ir.OpAdd {
		return nil
	}
	for i, term := range n.Args {
		if term.Op == ir.OpMul && term.Args[0].Op == OpWiden && term.Args[1].Op == OpWiden {
			return ir.Build(ir.OpFMA, ir.KindFloat, term.Args[0], term.Args[1], n.Args[1-i])
		}
	}
	return nil
}
