package gpu

import (
	"maps"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// Hopper is the compute capability, 9.0, from which [PTX] has a dialect of its own. That needs a driver for CUDA 12.
const Hopper = 90

// opToBFloat16 rounds a float32 to the nearest BFloat16, and any NaN to the canonical one.
var opToBFloat16 = ir.NewOp(ir.Operation{Name: "tobfloat16", Result: ir.KindInt, Operands: []ir.Kind{ir.KindFloat}})

// hopper adds instructions that narrow two floats at once. They give the NaN 0x7FFF. As a signed
// integer that is above ours, and ours is above every number, so a minimum turns one into the other.
var hopper = func() *dialect {
	d := *ptx
	d.module = strings.NewReplacer(".version 6.0", ".version 8.0", "sm_50", "sm_90").Replace(d.module)
	d.arithmetic, d.rules = maps.Clone(d.arithmetic), append(slices.Clip(d.rules), recognizeBFloat16)
	d.arithmetic[opToBFloat16] = "{ .reg .b16 h; cvt.rn.bf16.f32 h, $0; min.s16 h, h, 0x7FC0; cvt.u32.u16 $dst, h; }"
	d.narrowPair = map[ir.Op]string{
		opToBFloat16:   "{ .reg .b32 nan; mov.b32 nan, 0x7FC07FC0; cvt.rn.bf16x2.f32 $dst, $1, $0; min.s16x2 $dst, $dst, nan; }",
		ir.OpToFloat16: "{ .reg .b32 nan; mov.b32 nan, 0x7E007E00; cvt.rn.f16x2.f32 $dst, $1, $0; min.s16x2 $dst, $dst, nan; }",
	}
	return &d
}()

// recognizeBFloat16 replaces the integer steps of [ir.Encode] on a float that has just been made canonical:
//
//	(bits + 0x7FFF + (bits>>16 & 1)) >> 16
func recognizeBFloat16(n *ir.Node) *ir.Node {
	// operand returns the first of a node that has the operation, and as its last operand any constant that is given.
	operand := func(n *ir.Node, op ir.Op, constant ...uint64) *ir.Node {
		if n == nil || n.Op != op || op == ir.OpShr && n.Shift != 16 {
			return nil
		}
		if last := n.Args[len(n.Args)-1]; constant != nil && (last.Op != ir.OpConst || last.Bits != constant[0]) {
			return nil
		}
		return n.Args[0]
	}
	sum := operand(n, ir.OpShr)
	bits := operand(operand(sum, ir.OpIAdd), ir.OpIAdd, 0x7FFF)
	x := operand(bits, ir.OpBitcast)
	if x == nil || x.Width != ir.W32 || operand(operand(sum.Args[1], ir.OpAnd, 1), ir.OpShr) != bits {
		return nil
	}
	if open := ir.Uncanonical(ir.Float{Node: x}).Node; open != x {
		return ir.Build(opToBFloat16, ir.KindInt, open)
	}
	return nil
}

// A narrowing is how a 16-bit lane was made: by an operation that [dialect.narrowPair] has, from a float.
type narrowing struct {
	op   ir.Op
	from value
}

// noteNarrowing lets [thread.pack] make the lane of a node again, together with its neighbour's.
func (t *thread) noteNarrowing(n *ir.Node, lane value, operands []value) {
	if t.dialect.narrowPair[n.Op] != "" && n.Mode == num.ToNearestEven {
		t.narrowings[lane] = narrowing{n.Op, operands[0]}
	}
}
