package gpu

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// ptx is the dialect of CUDA. Every operation names its rounding, so that none is contracted, and none flushes subnormals.
var ptx = &dialect{
	name: "ptx",
	module: `.version 6.0
.target sm_50
.address_size 64
$tables$shared.visible .entry $name($parameters) .maxntid $threads$blocks {
$variables${code}ret;
}
`,
	tables:      ".global .align 128 .b32 tables[] = {$list};\n",
	shared:      ".shared .align 16 .b8 $name[$n];\n",
	launched:    ".extern .shared .align 16 .b8 $name[];\n",
	leastBlocks: " .minnctapersm $n",
	parameter:   ".param .u64 arg$n",
	variables:   ".reg .$type $list;\n",

	typeName: func(s storage) string {
		if s.Kind == ir.KindMask {
			return "pred"
		}
		return ir.ByWidth(s.Width, "b32", "b64")
	},
	constant: func(t ir.Type, bits uint64) string {
		if t.Kind == ir.KindFloat {
			return fmt.Sprintf(ir.ByWidth(t.Width, "0f%08X", "0d%016X"), bits)
		}
		return fmt.Sprintf("%#x", bits)
	},
	modes:  map[num.Rounding]string{num.ToNearestEven: "rn", num.ToZero: "rz", num.ToNegativeInf: "rm", num.ToPositiveInf: "rp"},
	spaces: map[space]string{global: "global", readOnly: "global.nc", shared: "shared", changing: "volatile.global"},

	arithmetic: map[ir.Op]string{
		ir.OpAdd:         "add.rn.f$width $dst, $0, $1;",
		ir.OpSub:         "sub.rn.f$width $dst, $0, $1;",
		ir.OpMul:         "mul.rn.f$width $dst, $0, $1;",
		ir.OpDiv:         "div.rn.f$width $dst, $0, $1;",
		ir.OpSqrt:        "sqrt.rn.f$width $dst, $0;",
		ir.OpFMA:         "fma.rn.f$width $dst, $0, $1, $2;",
		ir.OpAddRounded:  "add.$mode.f$width $dst, $0, $1;",
		ir.OpMulRounded:  "mul.$mode.f$width $dst, $0, $1;",
		ir.OpDivRounded:  "div.$mode.f$width $dst, $0, $1;",
		ir.OpSqrtRounded: "sqrt.$mode.f$width $dst, $0;",
		ir.OpFMARounded:  "fma.$mode.f$width $dst, $0, $1, $2;",
		ir.OpRound:       "cvt.${mode}i.f$width.f$width $dst, $0;",
		ir.OpToInt:       "cvt.rzi.s$width.f$width $dst, $0;",
		ir.OpToAnyInt:    "cvt.rzi.s$width.f$width $dst, $0;",
		ir.OpLess:        "setp.lt.f$width $dst, $0, $1;",
		ir.OpLessEq:      "setp.le.f$width $dst, $0, $1;",
		ir.OpEqual:       "setp.eq.f$width $dst, $0, $1;",
		ir.OpLeast:       "min.f$width $dst, $0, $1;",
		ir.OpGreatest:    "max.f$width $dst, $0, $1;",
		ir.OpUnordered:   "setp.nan.f$width $dst, $0, $1;",
		// The card's NaN is not ours.
		ir.OpToFloat16: "{ .reg .b16 h; .reg .pred p; cvt.$mode.f16.f32 h, $0; cvt.u32.u16 $dst, h; setp.nan.f32 p, $0, $0; @p mov.b32 $dst, 0x7E00; }",
	},
	operations: map[ir.Op]string{
		ir.OpNeg:         "xor.$type $dst, $0, 1<<($width-1);",
		ir.OpAbs:         "and.$type $dst, $0, ~(1<<($width-1));",
		ir.OpCopysign:    "copysign.f$width $dst, $1, $0;",
		ir.OpIAdd:        "add.s$width $dst, $0, $1;",
		ir.OpISub:        "sub.s$width $dst, $0, $1;",
		ir.OpIMin:        "min.s$width $dst, $0, $1;",
		ir.OpIMax:        "max.s$width $dst, $0, $1;",
		ir.OpShl:         "shl.$type $dst, $0, $n;",
		ir.OpShr:         "shr.u$width $dst, $0, $n;",
		ir.OpSar:         "shr.s$width $dst, $0, $n;",
		ir.OpShlBy:       ptxShiftBy("shl.b"),
		ir.OpShrBy:       ptxShiftBy("shr.u"),
		ir.OpSarBy:       ptxShiftBy("shr.s"),
		ir.OpIMul:        "mul.lo.s$width $dst, $0, $1;",
		ir.OpMulHigh:     "mul.hi.u$width $dst, $0, $1;",
		ir.OpMulWide:     "{ .reg .b32 a, b; cvt.u32.u64 a, $0; cvt.u32.u64 b, $1; mul.wide.u32 $dst, a, b; }",
		ir.OpUDiv:        "{ .reg .pred p; div.u$width $dst, $0, $1; setp.eq.u$width p, $1, 0; @p mov.$type $dst, 0; }",
		ir.OpILess:       "setp.lt.s$width $dst, $0, $1;",
		ir.OpULess:       "setp.lo.u$width $dst, $0, $1;",
		ir.OpIEqual:      "setp.eq.s$width $dst, $0, $1;",
		ir.OpAnd:         "and.$type $dst, $0, $1;",
		ir.OpOr:          "or.$type $dst, $0, $1;",
		ir.OpXor:         "xor.$type $dst, $0, $1;",
		ir.OpAndNot:      "not.$type $dst, $1; and.$type $dst, $dst, $0;",
		ir.OpNot:         "not.pred $dst, $0;",
		ir.OpSelect:      "selp.$type $dst, $1, $2, $0;",
		ir.OpBitcast:     "mov.$type $dst, $0;",
		ir.OpToFloat:     "cvt.rn.f$width.s$width $dst, $0;",
		ir.OpFromFloat16: "{ .reg .b16 h; cvt.u16.u32 h, $0; cvt.f32.f16 $dst, h; }",
	},
	// The card's arithmetic has these as free options of each operand.
	modifiers: map[ir.Op]string{
		ir.OpNeg: "neg.f$width $dst, $0;",
		ir.OpAbs: "abs.f$width $dst, $0;",
	},
	extremes: map[ir.Op]string{
		ir.OpLeast:    "min.f$width $dst, $0, $1;",
		ir.OpGreatest: "max.f$width $dst, $0, $1;",
	},
	rules: []ir.Rule{avoidBoundOnMagnitude, compareMagnitudeAsFloat, boundByExtreme},

	move:        "mov.$type $dst, $0;",
	narrowFloat: "cvt.rn.f32.f64 $dst, $0;",
	widenFloat:  "cvt.f64.f32 $dst, $0;",
	resizeInt:   "cvt.s$width.s$from $dst, $0;",
	zeroExtend:  "cvt.u64.u32 $dst, $0;",

	argument:    "ld.param.u64 $dst, [arg$n];",
	blockIndex:  "mov.u32 $dst, %ctaid.x;",
	threadIndex: "mov.u32 $dst, %tid.x;",
	addressOf:   "mov.u64 $dst, $name;",
	advance32:   "mad.wide.u32 $dst, $1, $n, $0;",
	advance64:   "mad.lo.s64 $dst, $1, $n, $0;",
	load:        "ld.$space.$sign$bits $dst, [$0+$n];",
	store:       "st.$space.b$bits [$1+$n], $0;",
	loadVector:  "ld.$space.v$count.$type {$list}, [$0+$n];",
	storeVector: "st.$space.v$count.$type [$0+$n], {$list};",
	prefetch:    "prefetch.global.L2 [$0];",
	merge:       "prmt.b32 $dst, $0, $1, ($n == 8 ? 0x40 : 0x5410);",
	shuffle:     "shfl.sync.bfly.b32 $dst, $0, $n, 31, -1;",
	barrier:     "barrier.sync 0;",
	guard:       "@$0 ",
	beginIf:     "@!$0 bra $name;",
	endIf:       "$name:",
	beginRepeat: "$name:",
	repeatWhile: "@$0 bra $name;",
}

// ptxShiftBy returns the template of a shift by a variable count. PTX takes any count, but only of 32 bits.
func ptxShiftBy(shift string) string {
	return "{ .reg .$type c; .reg .b32 n; min.u$width c, $1, $width; cvt.u32.u$width n, c; " + shift + "$width $dst, $0, n; }"
}

// avoidBoundOnMagnitude replaces a comparison of |x| or -|x| with a constant that holds for every number,
// such as -1 < |x|. ptxas 13 takes that for true, which it is not for a NaN.
func avoidBoundOnMagnitude(n *ir.Node) *ir.Node {
	if n.Op != ir.OpLess && n.Op != ir.OpLessEq {
		return nil
	}
	c, magnitude, sign := n.Args[0], n.Args[1], 1.0
	if c.Op == ir.OpNeg { // -|x| < c is -c < |x|
		c, magnitude, sign = magnitude, c.Args[0], -1
	}
	if c.Op != ir.OpConst || magnitude.Op != ir.OpAbs {
		return nil
	}
	if bound := sign * c.Width.Value(c.Bits); bound < 0 || bound == 0 && n.Op == ir.OpLessEq {
		return ir.IsNaN(ir.Float{Node: magnitude.Args[0]}).Not().Node
	}
	return nil
}

// compareMagnitudeAsFloat replaces a test of the bits of a float32's magnitude against a constant. Only a test of floats has |x| for free.
func compareMagnitudeAsFloat(n *ir.Node) *ir.Node {
	if n.Op != ir.OpULess || n.Width != ir.W32 {
		return nil
	}
	bits, limit := n.Args[0], n.Args[1]
	if bits.Op != ir.OpBitcast || bits.Args[0].Op != ir.OpAbs || limit.Op != ir.OpConst || limit.Bits > ir.W32.Bits(ir.Inf) {
		return nil
	}
	return ir.Less(ir.Float{Node: bits.Args[0]}, ir.W32.Value(limit.Bits)).Node
}

// boundByExtreme replaces a float32's Min or Max with a constant. They give the constant for a NaN, as the card's extremes do.
// But they give it for a tie too, which is wrong where it is the zero that should lose.
func boundByExtreme(n *ir.Node) *ir.Node {
	if n.Op != ir.OpMin && n.Op != ir.OpMax || n.Width != ir.W32 || n.Args[1].Op != ir.OpConst {
		return nil
	}
	switch bound := n.Args[1].Bits; {
	case math.IsNaN(ir.W32.Value(bound)):
	case n.Op == ir.OpMin && bound != 0:
		return ir.Build(ir.OpLeast, ir.KindFloat, n.Args...)
	case n.Op == ir.OpMax && bound != ir.W32.SignBit():
		return ir.Build(ir.OpGreatest, ir.KindFloat, n.Args...)
	}
	return nil
}
