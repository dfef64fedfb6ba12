package golang

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// In a template, $0, $1 and $2 are the operands, #0 and #1 the first two as signed integers, $T is the
// result's type, $W its width and $N the shift. Integers are unsigned. A conversion keeps Go from fusing a product.
var templates = map[ir.Op]string{
	ir.OpAdd: "$0 + $1", ir.OpSub: "$0 - $1", ir.OpMul: "$T($0 * $1)", ir.OpDiv: "$T($0 / $1)",
	ir.OpSqrt: "$T(math.Sqrt(float64($0)))", ir.OpFMA: "FMA$W($0, $1, $2)", ir.OpNeg: "-$0",
	ir.OpLess: "$0 < $1", ir.OpLessEq: "$0 <= $1", ir.OpEqual: "$0 == $1",
	ir.OpIAdd: "$0 + $1", ir.OpISub: "$0 - $1", ir.OpShl: "$0 << $N", ir.OpShr: "$0 >> $N", ir.OpSar: "$T(#0 >> $N)",
	ir.OpShlBy: "$T($0) << $1", ir.OpShrBy: "$T($0) >> $1", ir.OpSarBy: "$T(int$W(#0) >> $1)",
	ir.OpIMul: "$0 * $1", ir.OpMulWide: "($0 & 0xffffffff) * ($1 & 0xffffffff)", ir.OpMulHigh: "MulHigh$W($0, $1)", ir.OpUDiv: "Divide($0, $1)",
	ir.OpILess: "#0 < #1", ir.OpULess: "$0 < $1", ir.OpIEqual: "$0 == $1",
	ir.OpIMin: "$T(min(#0, #1))", ir.OpIMax: "$T(max(#0, #1))",
	ir.OpAnd: "$0 & $1", ir.OpOr: "$0 | $1", ir.OpXor: "$0 ^ $1", ir.OpAndNot: "$0 &^ $1",
	ir.OpToInt: "$T(int$W($0))", ir.OpToAnyInt: "$T(int$W($0))", ir.OpToFloat: "$T(#0)",
	ir.OpFromFloat16: "num.Float16FromBits(uint16($0)).Float32()", ir.OpToFloat16: "$T(num.NewFloat16($0).Bits())",
}

// hasTemplate reports whether one of those serves. That for Float16 rounds only to nearest.
func hasTemplate(n *ir.Node) bool {
	return templates[n.Op] != "" && (n.Op != ir.OpToFloat16 || n.Mode == num.ToNearestEven)
}

// templatesByKind are those that depend on the kind of the result.
var templatesByKind = map[ir.Kind]map[ir.Op]string{
	ir.KindFloat: {ir.OpBitcast: "math.Float$Wfrombits($0)", ir.OpResize: "$T($0)", ir.OpSelect: "Choose$W($0, $1, $2)"},
	ir.KindInt:   {ir.OpBitcast: "math.Float$Wbits($0)", ir.OpResize: "$T(#0)", ir.OpSelect: "Choose[$T]($0, $1, $2)"},
	ir.KindMask: {
		ir.OpAnd: "$0 && $1", ir.OpOr: "$0 || $1", ir.OpXor: "$0 != $1", ir.OpAndNot: "$0 && !$1", ir.OpNot: "!$0", ir.OpResize: "$0",
	},
}

var rounders = [...]string{num.ToNearestEven: "RoundToEven", num.ToZero: "Trunc", num.ToNegativeInf: "Floor", num.ToPositiveInf: "Ceil"}

// templateOf returns the template of a node. A look-up is spelt out, and not left to a helper function:
// Go schedules by source position, so it would load every coefficient first and then spill them.
func templateOf(k *ir.Kernel, n *ir.Node) string {
	switch n.Op {
	case ir.OpLoad:
		return loadTemplate(k, n)
	case ir.OpRound:
		return "$T(math." + rounders[n.Mode] + "(float64($0)))"
	case ir.OpLookup:
		return fmt.Sprintf("*(*$T)(unsafe.Pointer(&%s[$0&%d]))", n.Table.Name(), n.Table.Len(n.Width)-1)
	}
	if t := templatesByKind[n.Kind][n.Op]; t != "" {
		return t
	}
	return templates[n.Op]
}

func loadTemplate(k *ir.Kernel, n *ir.Node) string {
	switch p := k.Params[n.Param]; {
	case k.Lines > 0 && !p.Scalar:
		return fmt.Sprintf("%s[%d]", p.Name, n.Offset)
	case p.Elem.Encoded():
		return "$T(" + p.Name + ".Bits())"
	case p.Elem.Parts() == 2 && n.Offset == 0:
		return "real(" + p.Name + ")"
	case p.Elem.Parts() == 2:
		return "imag(" + p.Name + ")"
	default:
		return "$T(" + p.Name + ")"
	}
}
