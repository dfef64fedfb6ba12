// Package golang writes kernels in plain Go.
package golang

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// Scalar returns a Go function that computes the kernel for one element.
// That of a fold takes a slice of the elements to combine.
func Scalar(k *ir.Kernel) string {
	k = k.Rewrite(lower)
	w := &writer{kernel: k, live: k.Live(), names: map[*ir.Node]string{}}
	var inputs, outputs, results []string
	for _, p := range k.Inputs() {
		inputs = append(inputs, p.Name+" "+map[bool]string{true: "[]"}[k.Rows > 0]+string(p.Elem))
	}
	k.Walk(w)
	for _, p := range k.Outputs() {
		parts := w.stored[:p.Elem.Parts()]
		w.stored = w.stored[len(parts):]
		outputs, results = append(outputs, string(p.Elem)), append(results, element(p.Elem, parts))
	}
	return fmt.Sprintf("func %s(%s) (%s) {\n%sreturn %s\n}\n",
		k.Name, strings.Join(inputs, ", "), strings.Join(outputs, ", "), &w.code, strings.Join(results, ", "))
}

func element(e ir.Elem, parts []string) string {
	switch {
	case e == ir.Bool:
		return parts[0] + " != 0"
	case len(parts) == 2:
		return "complex(" + parts[0] + ", " + parts[1] + ")"
	case e.Half():
		return string(e) + "FromBits(uint16(" + parts[0] + "))"
	case e.Kind() == ir.KindInt:
		return string(e) + "(" + parts[0] + ")"
	}
	return parts[0]
}

func lower(n *ir.Node) *ir.Node {
	if templates[n.Op] != "" {
		return nil
	}
	return ir.Expand(n)
}

// In a template, $0, $1 and $2 are the operands, #0 and #1 the first two as signed integers, T is
// the result's type, W its width and N its Imm. A conversion keeps Go from fusing a product.
var templates = map[ir.Op]string{
	ir.OpAdd: "$0 + $1", ir.OpSub: "$0 - $1", ir.OpMul: "$T($0 * $1)", ir.OpDiv: "$T($0 / $1)",
	ir.OpSqrt: "$T(math.Sqrt(float64($0)))", ir.OpNeg: "-$0",
	ir.OpLess: "$0 < $1", ir.OpLessEq: "$0 <= $1", ir.OpEqual: "$0 == $1",
	ir.OpIAdd: "$0 + $1", ir.OpISub: "$0 - $1", ir.OpShl: "$0 << $N", ir.OpShr: "$0 >> $N", ir.OpSar: "$T(#0 >> $N)",
	ir.OpILess: "#0 < #1", ir.OpULess: "$0 < $1", ir.OpIEqual: "$0 == $1",
	ir.OpIMin: "$T(min(#0, #1))", ir.OpIMax: "$T(max(#0, #1))",
	ir.OpAnd: "$0 & $1", ir.OpOr: "$0 | $1", ir.OpXor: "$0 ^ $1", ir.OpAndNot: "$0 &^ $1",
	ir.OpToInt: "$T(int$W($0))", ir.OpToFloat: "$T(#0)",
}

var byKind = map[ir.Kind]map[ir.Op]string{
	ir.KindFloat: {ir.OpBitcast: "math.Float$Wfrombits($0)", ir.OpResize: "$T($0)", ir.OpSelect: "choose$W($0, $1, $2)"},
	ir.KindInt:   {ir.OpBitcast: "math.Float$Wbits($0)", ir.OpResize: "$T(#0)", ir.OpSelect: "choose[$T]($0, $1, $2)"},
	ir.KindMask: {
		ir.OpAnd: "$0 && $1", ir.OpOr: "$0 || $1", ir.OpXor: "$0 != $1", ir.OpAndNot: "$0 && !$1", ir.OpNot: "!$0", ir.OpResize: "$0",
	},
}

var rounders = []string{num.ToNearestEven: "RoundToEven", num.ToZero: "Trunc", num.ToNegativeInf: "Floor", num.ToPositiveInf: "Ceil"}

type writer struct {
	kernel *ir.Kernel
	live   []*ir.Node
	code   strings.Builder
	names  map[*ir.Node]string
	stored []string
}

func typeName(t ir.Type) string {
	return map[ir.Kind]string{ir.KindFloat: "float", ir.KindInt: "uint"}[t.Kind] + strconv.Itoa(int(t.Width))
}

// value returns a variable's name or an untyped constant.
func (w *writer) value(n *ir.Node) string {
	if n.Op != ir.OpConst {
		if w.names[n] == "" {
			w.names[n] = fmt.Sprint("v", len(w.names))
		}
		return w.names[n]
	}
	switch {
	case n.Kind == ir.KindInt:
		return fmt.Sprintf("%#x", n.Imm)
	case notFinite(n) || n.Imm == n.Width.SignBit():
		return fmt.Sprintf("math.Float%dfrombits(%#x)", n.Width, n.Imm)
	}
	return strconv.FormatFloat(n.Width.Value(n.Imm), 'g', -1, int(n.Width))
}

func (w *writer) typed(n *ir.Node) string {
	if n.Op == ir.OpConst {
		return typeName(n.Type) + "(" + w.value(n) + ")"
	}
	return w.value(n)
}

func (w *writer) signed(n *ir.Node) string {
	if n.Op == ir.OpConst {
		return strconv.FormatInt(n.Width.Signed(n.Imm), 10)
	}
	return fmt.Sprintf("int%d(%s)", n.Width, w.value(n))
}

// template spells out look-ups and FMA. Go schedules by source position, so with
// helper functions it would load every coefficient first and then spill them.
func (w *writer) template(n *ir.Node) string {
	switch n.Op {
	case ir.OpLoad:
		p := w.kernel.Params[n.Param]
		switch {
		case w.kernel.Rows > 0:
			return p.Name + "[$N]"
		case p.Elem.Half():
			return "$T(" + p.Name + ".Bits())"
		case p.Elem.Parts() == 2:
			return []string{"real", "imag"}[n.Imm] + "(" + p.Name + ")"
		}
		return "$T(" + p.Name + ")"
	case ir.OpRound:
		return "$T(math." + rounders[n.Imm] + "(float64($0)))"
	case ir.OpLookup:
		return fmt.Sprintf("*(*$T)(unsafe.Pointer(&%s[$0&%d]))", n.Table.Name(), n.Table.Len(n.Width)-1)
	case ir.OpFMA:
		return ir.ByWidth(n.Width, "fma32", "math.FMA") + "($0, $1, $2)"
	}
	if t := byKind[n.Kind][n.Op]; t != "" {
		return t
	}
	return templates[n.Op]
}

func (w *writer) line(text string) { w.code.WriteString(text + "\n") }

func (w *writer) Compute(n *ir.Node) {
	switch {
	case n.Op == ir.OpStore:
		w.stored = append(w.stored, w.typed(n.Args[0]))
	case n.Op == ir.OpSelect && slices.ContainsFunc(n.Args[1:], notFinite):
		// Such a value is seldom chosen, so a branch is predicted well.
		w.Declare(n, n.Args[2])
		w.If(n.Args[0], func() { w.Assign([]*ir.Node{n}, n.Args[1:2]) })
	default:
		pairs := []string{"$T", typeName(n.Type), "$W", fmt.Sprint(n.Width), "$N", fmt.Sprint(n.Imm)}
		for i, a := range n.Args {
			pairs = append(pairs, fmt.Sprint("$", i), w.value(a), fmt.Sprint("#", i), w.signed(a))
		}
		w.line(w.value(n) + " := " + strings.NewReplacer(pairs...).Replace(w.template(n)))
	}
}

func notFinite(n *ir.Node) bool {
	return n.Op == ir.OpConst && n.Kind == ir.KindFloat && !(math.Abs(n.Width.Value(n.Imm)) < ir.Inf)
}

func (w *writer) Declare(variable, value *ir.Node) {
	w.line(w.value(variable) + " := " + w.typed(value))
	if !slices.Contains(w.live, variable) {
		w.line("_ = " + w.value(variable))
	}
}

func (w *writer) Assign(variables, values []*ir.Node) {
	var left, right []string
	for i, v := range variables {
		left, right = append(left, w.value(v)), append(right, w.value(values[i]))
	}
	w.line(strings.Join(left, ", ") + " = " + strings.Join(right, ", "))
}

func (w *writer) If(cond *ir.Node, body func()) {
	w.line("if " + w.value(cond) + " {")
	body()
	w.line("}")
}

func (w *writer) Repeat(cond *ir.Node, body func()) {
	w.line("for {")
	body()
	w.line("if !" + w.value(cond) + " {\nbreak\n}\n}")
}
