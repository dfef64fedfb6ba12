package x86

import (
	"github.com/devmath-go/devmath/internal/ir"
)

// opEstimateRsqrt is within 2**-14 of 1/√x. AVX2 has it only for float32, and within 1.5·2**-12.
var opEstimateRsqrt = ir.NewOp(ir.Operation{Name: "estimatersqrt", Result: ir.KindFloat, Operands: []ir.Kind{ir.KindFloat}})

// sqrtByFMA returns a square root without the divider, and a mask of the lanes in which it may be wrong.
//
// One cubic step on the estimate gives g ≈ √x to 40 bits, or 22 in float32, and h, which exceeds 1/(2√x) by a little.
// As √x - g = (x - g²)/(√x + g), a step of Newton's method with h overshoots. So a value
// that such a step leaves as it is lies within half a last place of the root, for any estimate within its bound.
func sqrtByFMA(x ir.Float) (root ir.Float, doubt ir.Mask) {
	// Below this x - g² may underflow. From the estimate 1, only a zero reaches a fixed point.
	least, excess := ir.ByWidth(x.Width, 0x1p-70, 0x1p-900), ir.ByWidth(x.Width, 0x1p-21, 0x1p-34)
	y := ir.Select(ir.LessEq(least, x), ir.Float{Node: ir.Build(opEstimateRsqrt, ir.KindFloat, x.Node)}, 1)
	g, h := ir.Mul(x, y), ir.Mul(y, 0.5+excess)
	r := ir.FMA(ir.Neg(g), y, 1)
	q := ir.Mul(r, ir.FMA(r, 0.375, 0.5))
	g, h = ir.FMA(g, q, g), ir.FMA(h, q, h)

	newton := func(g ir.Float) ir.Float { return ir.FMA(ir.FMA(ir.Neg(g), g, x), h, g) }
	root = newton(g)
	return root, ir.Equal(ir.Sub(newton(root), root), 0).Not()
}
