package gpu

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

var ptxArithmetic = map[ir.Op]string{
	ir.OpAdd: "add.$R.f$W $D, $0, $1", ir.OpSub: "sub.$R.f$W $D, $0, $1", ir.OpMul: "mul.$R.f$W $D, $0, $1",
	ir.OpDiv: "div.$R.f$W $D, $0, $1", ir.OpSqrt: "sqrt.$R.f$W $D, $0", ir.OpFMA: "fma.$R.f$W $D, $0, $1, $2",
	ir.OpRound: "cvt.$Ri.f$W.f$W $D, $0", ir.OpToInt: "cvt.rzi.s$W.f$W $D, $0", ir.OpToAnyInt: "cvt.rzi.s$W.f$W $D, $0",
	ir.OpToFloat16: "cvt.$R.f16.f32 %half, $0;\ncvt.u32.u16 $D, %half;\nsetp.nan.f32 %inside, $0, $0;\n@%inside mov.b32 $D, 0x7E00",
	ir.OpLess:      "setp.lt.f$W $D, $0, $1", ir.OpLessEq: "setp.le.f$W $D, $0, $1",
	ir.OpEqual: "setp.eq.f$W $D, $0, $1", ir.OpUnordered: "setp.nan.f$W $D, $0, $1",
}

var ptxOthers = map[ir.Op]string{
	ir.OpNeg: "xor.b$W $D, $0, 1<<($W-1)", ir.OpAbs: "and.b$W $D, $0, ~(1<<($W-1))",
	ir.OpIAdd: "add.s$W $D, $0, $1", ir.OpISub: "sub.s$W $D, $0, $1",
	ir.OpIMin: "min.s$W $D, $0, $1", ir.OpIMax: "max.s$W $D, $0, $1",
	ir.OpShl: "shl.b$W $D, $0, $N", ir.OpShr: "shr.u$W $D, $0, $N", ir.OpSar: "shr.s$W $D, $0, $N",
	ir.OpILess: "setp.lt.s$W $D, $0, $1", ir.OpULess: "setp.lo.u$W $D, $0, $1", ir.OpIEqual: "setp.eq.s$W $D, $0, $1",
	ir.OpAnd: "and.$B $D, $0, $1", ir.OpOr: "or.$B $D, $0, $1", ir.OpXor: "xor.$B $D, $0, $1", ir.OpNot: "not.$B $D, $0",
	ir.OpAndNot: "not.$B $D, $1;\nand.$B $D, $D, $0", ir.OpBitcast: "mov.$B $D, $0",
	ir.OpFromFloat16: "cvt.u16.u32 %half, $0;\ncvt.f32.f16 $D, %half",
	ir.OpSelect:      "selp.$B $D, $1, $2, $0", ir.OpToFloat: "cvt.rn.f$W.s$W $D, $0",
}

var ptxModes = []string{num.ToNearestEven: "rn", num.ToZero: "rz", num.ToNegativeInf: "rm", num.ToPositiveInf: "rp"}

func ptxType(t ir.Type) string {
	if t.Kind == ir.KindMask {
		return "pred"
	}
	return fmt.Sprint("b", t.Width)
}

func (w *ptx) Compute(n *ir.Node) {
	op, _ := n.Op.Nearest()
	template, operand := ptxOthers[op], w.value
	switch op {
	case ir.OpLoad, ir.OpStore:
		w.access(n)
		return
	case ir.OpExit:
		either := w.newRegister(n.Args[0].Type)
		w.line(fmt.Sprintf("or.pred %s, %s, %s", either, w.value(n.Args[0]), cmp.Or(w.rare, w.value(n.Args[0]))))
		w.rare = either
		return
	case ir.OpResize:
		template = map[ir.Kind]string{
			ir.KindFloat: ir.ByWidth(n.Width, "cvt.rn.f32.f64 $D, $0", "cvt.f64.f32 $D, $0"),
			ir.KindInt:   "cvt.s$W.s$A $D, $0",
			ir.KindMask:  "mov.pred $D, $0",
		}[n.Kind]
	case ir.OpLookup:
		template = fmt.Sprintf("cvt.u32.u$W %%word, $0;\nand.b32 %%word, %%word, %d;\nmad.wide.u32 %%at, %%word, %d, %%tables;\n"+
			"ld.global.nc.b$W $D, [%%at+%d]", n.Table.Len(n.Width)-1, n.Width.Bytes(), w.offsets[n.Table])
	}
	if ptxArithmetic[op] != "" {
		template, operand = ptxArithmetic[op], w.number
	}
	w.line(strings.NewReplacer("$D", w.value(n), "$R", ptxModes[n.Mode], "$B", ptxType(n.Type)).Replace(expand(template, n, operand)))
}
