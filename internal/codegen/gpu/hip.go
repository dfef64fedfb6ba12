package gpu

import (
	"fmt"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// HIPOptions make the compiler keep to IEEE 754: no contraction, no flushing, exact division and roots.
var HIPOptions = []string{"-O3", "-ffp-contract=off", "-fno-gpu-flush-denormals-to-zero", "-fhip-fp32-correctly-rounded-divide-sqrt"}

const hipPrelude = `typedef float f32; typedef double f64; typedef unsigned char u8; typedef signed char s8; typedef unsigned short u16; typedef short s16;
typedef unsigned u32; typedef unsigned long long u64; typedef int s32; typedef long long s64;
#define AS(type, bits) __builtin_bit_cast(type, bits)
` + hipRoots

// hipRoots defines the square root. Older releases of ROCm compile the built-in one to the card's bare estimate.
//
// The card gives √x within 1 ULP for float32. For float64 it gives 1/√x within 2**-23, and each of two Newton
// steps squares that error, which leaves y within 1 ULP too. Tuckerman's test then picks among y and its neighbours:
// y is the nearest root exactly if y·below < x ≤ y·above. An FMA gives the signs of those differences unless
// they underflow, so a small x is scaled up first, by an even power of two. With a NaN the tests fail, and y stays.
const hipRoots = `template <class Bits, class F> static __device__ inline F step(F y, int by) { return AS(F, AS(Bits, y) + by); }
static __device__ inline f32 root(f32 x) {
	bool small = x < 0x1p-64f;
	x *= small ? 0x1p100f : 1;
	f32 y = __builtin_amdgcn_sqrtf(x), below = step<u32>(y, -1), above = step<u32>(y, 1);
	y = __builtin_fmaf(-y, below, x) <= 0 ? below : __builtin_fmaf(-y, above, x) > 0 ? above : y;
	return y * (small ? 0x1p-50f : 1);
}
static __device__ inline f64 root(f64 x) {
	bool small = x < 0x1p-512;
	x *= small ? 0x1p600 : 1;
	f64 r = __builtin_amdgcn_rsq(x), y = x * r, half = r * 0.5, error = __builtin_fma(-y, half, 0.5);
	y = __builtin_fma(y, error, y), half = __builtin_fma(half, error, half);
	y = __builtin_fma(__builtin_fma(-y, y, x), half, y);
	f64 below = step<u64>(y, -1), above = step<u64>(y, 1);
	y = __builtin_fma(-y, below, x) <= 0 ? below : __builtin_fma(-y, above, x) > 0 ? above : y;
	return x == 0 || x == __builtin_inf() ? x : y * (small ? 0x1p-300 : 1);
}
`

const hipKernel = hipPrelude + `#define EACH _Pragma("unroll") for (s64 e = 0, i = start; e < $count; e++, i += $threads)
$tables
extern "C" __global__ void $name($params, s64 n) {
const s64 start = (s64)blockIdx.x * ($threads * $count) + threadIdx.x;
$loads
EACH if ($inside) {
$body}
}
`

var hipNative = []ir.Op{ir.OpNeg, ir.OpAbs, ir.OpToInt, ir.OpToAnyInt, ir.OpToFloat, ir.OpSar, ir.OpULess}

// HIP returns the source for ROCm. It needs no header, so a host compiler can take it too.
func (p Program) HIP() string {
	w := &hip{Program: p, declared: map[ir.Table]bool{}}
	lowered(p.Kernel, hipNative...).Walk(w)
	var params []string
	for i, param := range p.Params {
		params = append(params, fmt.Sprintf("%s *arg%d", hipStored(param.Elem), i))
	}
	inside := "i < n"
	if p.Rows > 0 {
		inside = fmt.Sprintf("(i & -%d) * %d < n", ir.FoldColumns, p.Rows)
	}
	return strings.NewReplacer("$tables", w.tables.String(), "$name", p.Name, "$params", strings.Join(params, ", "),
		"$count", fmt.Sprint(p.perThread()), "$threads", fmt.Sprint(Threads), "$inside", inside, "$body", w.body.String(),
		"$loads", strings.ReplaceAll(w.loads.String(), "$count", fmt.Sprint(p.perThread()))).Replace(hipKernel)
}

type hip struct {
	Program
	tables, loads, body strings.Builder
	declared            map[ir.Table]bool
}

// In these, $F is the suffix of a builtin for the format.
var hipTemplates = map[ir.Op]string{
	ir.OpAdd: "$0 + $1", ir.OpSub: "$0 - $1", ir.OpMul: "$0 * $1", ir.OpDiv: "$0 / $1", ir.OpNeg: "-$0",
	ir.OpSqrt: "root($0)", ir.OpFMA: "__builtin_fma$F($0, $1, $2)", ir.OpAbs: "__builtin_fabs$F($0)",
	ir.OpLess: "$0 < $1", ir.OpLessEq: "$0 <= $1", ir.OpEqual: "$0 == $1",
	ir.OpIAdd: "$0 + $1", ir.OpISub: "$0 - $1", ir.OpShl: "$0 << $N", ir.OpShr: "$0 >> $N", ir.OpSar: "(s$W)$0 >> $N",
	ir.OpILess: "(s$W)$0 < (s$W)$1", ir.OpULess: "$0 < $1", ir.OpIEqual: "$0 == $1",
	ir.OpAnd: "$0 & $1", ir.OpOr: "$0 | $1", ir.OpXor: "$0 ^ $1", ir.OpNot: "!$0",
	ir.OpSelect: "$0 ? $1 : $2", ir.OpBitcast: "AS($T, $0)", ir.OpToFloat: "(s$W)$0",
}

var hipRounders = []string{num.ToNearestEven: "rint", num.ToZero: "trunc", num.ToNegativeInf: "floor", num.ToPositiveInf: "ceil"}

func hipType(t ir.Type) string {
	if t.Kind == ir.KindMask {
		return "bool"
	}
	return fmt.Sprint(map[ir.Kind]string{ir.KindFloat: "f", ir.KindInt: "u"}[t.Kind], t.Width)
}

// hipStored returns the type of a part in memory.
func hipStored(e ir.Elem) string {
	return hipType(ir.Type{Kind: e.Lane().Kind, Width: ir.Width(8 * e.PartSize())})
}

// hipExtension returns the cast that extends the sign of an element, if it has one.
func hipExtension(e ir.Elem) string {
	if e.Signed() {
		return fmt.Sprintf("(s%d)", 8*e.Size())
	}
	return ""
}

func hipConstant(t ir.Type, bits uint64) string {
	return fmt.Sprintf("AS(%s, (u%d)%#x)", hipType(t), t.Width, bits)
}

func (w *hip) value(n *ir.Node) string {
	if n.Op == ir.OpConst {
		return hipConstant(n.Type, n.Bits)
	}
	return fmt.Sprint("v", n.ID)
}

func (w *hip) template(n *ir.Node) string {
	switch n.Op {
	case ir.OpLoad:
		return w.load(n)
	case ir.OpAndNot:
		return map[ir.Kind]string{ir.KindInt: "$0 & ~$1", ir.KindMask: "$0 && !$1"}[n.Kind]
	case ir.OpRound:
		return "__builtin_" + hipRounders[n.Mode] + "$F($0)"
	case ir.OpResize:
		return map[ir.Kind]string{ir.KindFloat: "($T)$0", ir.KindInt: "(s$A)$0", ir.KindMask: "$0"}[n.Kind]
	case ir.OpToInt, ir.OpToAnyInt:
		// Out of range the conversion is undefined in C++, even if the lane is then dropped.
		return "$0 >= -0x1p" + fmt.Sprint(n.Width-1) + "$F && $0 < 0x1p" + fmt.Sprint(n.Width-1) + "$F ? (s$W)$0 : 0"
	case ir.OpLookup:
		if !w.declared[n.Table] {
			w.declared[n.Table] = true
			fmt.Fprintf(&w.tables, "static __device__ const u%d %s[] = {%s};\n", n.Width, n.Table.Name(), entries(n.Table, n.Width))
		}
		return fmt.Sprintf("AS($T, %s[$0 & %d])", n.Table.Name(), n.Table.Len(n.Width)-1)
	}
	return hipTemplates[n.Op]
}

func (w *hip) load(n *ir.Node) string {
	if w.Rows > 0 {
		at := fmt.Sprintf("i + (i & -%d) * %d + $N", ir.FoldColumns, w.Rows-1)
		return fmt.Sprintf("%s < n ? arg1[%[1]s] : %s", at, hipConstant(n.Type, n.Width.Bits(w.Identity)))
	}
	e := w.Params[n.Param].Elem
	fmt.Fprintf(&w.loads, "%s in%d[$count] = {}; EACH if (i < n) in%[2]d[e] = %sarg%d[i * %d + %d];\n",
		hipType(n.Type), n.ID, hipExtension(e), n.Param, e.Parts(), n.Offset)
	return fmt.Sprintf("in%d[e]", n.ID)
}

func (w *hip) Compute(n *ir.Node) {
	if n.Op == ir.OpStore {
		fmt.Fprintf(&w.body, "arg%d[i * %d + %d] = %s;\n", n.Param, w.Params[n.Param].Elem.Parts(), n.Offset, w.value(n.Args[0]))
		return
	}
	template := strings.NewReplacer("$T", hipType(n.Type), "$F", ir.ByWidth(n.Width, "f", "")).Replace(w.template(n))
	fmt.Fprintf(&w.body, "const %s %s = %s;\n", hipType(n.Type), w.value(n), expand(template, n, w.value))
}

func (w *hip) Declare(variable, value *ir.Node) {
	fmt.Fprintf(&w.body, "%s %s = %s;\n", hipType(variable.Type), w.value(variable), w.value(value))
}

func (w *hip) Assign(variables, values []*ir.Node) {
	for i, v := range variables {
		fmt.Fprintf(&w.body, "const %s next%d = %s;\n", hipType(v.Type), v.ID, w.value(values[i]))
	}
	for _, v := range variables {
		fmt.Fprintf(&w.body, "%s = next%d;\n", w.value(v), v.ID)
	}
}

func (w *hip) If(cond *ir.Node, body func()) {
	fmt.Fprintf(&w.body, "if (__builtin_expect(%s, 0)) {\n", w.value(cond))
	body()
	w.body.WriteString("}\n")
}

func (w *hip) Repeat(cond *ir.Node, body func()) {
	w.body.WriteString("for (;;) {\n")
	body()
	fmt.Fprintf(&w.body, "if (!%s) break;\n}\n", w.value(cond))
}
