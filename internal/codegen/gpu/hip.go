package gpu

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// HIPOptions make the compiler keep to IEEE 754, with no contraction, no flushing and exact division,
// and let an output share its memory with an input of another type.
var HIPOptions = []string{
	"-O3", "-ffp-contract=off", "-fno-gpu-flush-denormals-to-zero", "-fhip-fp32-correctly-rounded-divide-sqrt", "-fno-strict-aliasing",
}

// hip is the dialect of ROCm. It includes no header, so that a test can compile it for the host.
// Integers are unsigned, as only those wrap in C++.
var hip = &dialect{
	name: "hip",
	module: `typedef float f32; typedef double f64; typedef char *address;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long long u64;
typedef signed char s8; typedef short s16; typedef int s32; typedef long long s64;
#define AS(type, bits) __builtin_bit_cast(type, bits)
` + hipVectors + hipRoots + `${tables}extern "C" __attribute__((amdgpu_flat_work_group_size(1, $threads))) __global__ void $name($parameters) {
$shared$variables$code}
`,
	tables:    "__attribute__((aligned(128))) static __device__ const u32 tables[] = {$list};\n",
	shared:    "__attribute__((aligned(16))) __shared__ u64 $name[$n / 8];\n",
	parameter: "$type arg$n",
	variables: "$type $list;\n",

	// A variable that is set only within a branch may be read after it, where its value is then dropped. C++ forbids that, unless it has one.
	initializer: "{}",

	typeName: func(s storage) string {
		switch {
		case s.space != none:
			return "address"
		case s.Kind == ir.KindMask:
			return "bool"
		case s.Kind == ir.KindFloat:
			return ir.ByWidth(s.Width, "f32", "f64")
		}
		return ir.ByWidth(s.Width, "u32", "u64")
	},
	constant: func(t ir.Type, bits uint64) string {
		integer := fmt.Sprintf(ir.ByWidth(t.Width, "%#xu", "%#xull"), bits)
		if t.Kind == ir.KindFloat {
			return fmt.Sprintf("AS(f%d, %s)", t.Width, integer)
		}
		return integer
	},
	modes:  map[num.Rounding]string{num.ToNearestEven: "rint", num.ToZero: "trunc", num.ToNegativeInf: "floor", num.ToPositiveInf: "ceil"},
	spaces: map[space]string{changing: "volatile"},

	arithmetic: map[ir.Op]string{
		ir.OpAdd:      "$dst = $0 + $1;",
		ir.OpSub:      "$dst = $0 - $1;",
		ir.OpMul:      "$dst = $0 * $1;",
		ir.OpDiv:      "$dst = $0 / $1;",
		ir.OpSqrt:     "$dst = root($0);",
		ir.OpFMA:      "$dst = __builtin_fma$f($0, $1, $2);",
		ir.OpRound:    "$dst = __builtin_$mode$f($0);",
		ir.OpToInt:    hipToInt,
		ir.OpToAnyInt: hipToInt,
		ir.OpLess:     "$dst = $0 < $1;",
		ir.OpLessEq:   "$dst = $0 <= $1;",
		ir.OpEqual:    "$dst = $0 == $1;",
	},
	operations: map[ir.Op]string{
		ir.OpNeg:     "$dst = -$0;",
		ir.OpAbs:     "$dst = __builtin_fabs$f($0);",
		ir.OpIAdd:    "$dst = $0 + $1;",
		ir.OpISub:    "$dst = $0 - $1;",
		ir.OpIMin:    "$dst = (s$width)$0 < (s$width)$1 ? $0 : $1;",
		ir.OpIMax:    "$dst = (s$width)$0 > (s$width)$1 ? $0 : $1;",
		ir.OpShl:     "$dst = $0 << $n;",
		ir.OpShr:     "$dst = $0 >> $n;",
		ir.OpSar:     "$dst = (s$width)$0 >> $n;",
		ir.OpShlBy:   "$dst = $1 < $width ? $0 << $1 : 0;",
		ir.OpShrBy:   "$dst = $1 < $width ? $0 >> $1 : 0;",
		ir.OpSarBy:   "$dst = (s$width)$0 >> ($1 < $width ? $1 : $width - 1);",
		ir.OpIMul:    "$dst = $0 * $1;",
		ir.OpMulHigh: "$dst = (unsigned __int128)$0 * $1 >> $width;",
		ir.OpMulWide: "$dst = (u64)(u32)$0 * (u32)$1;",
		ir.OpUDiv:    "$dst = $1 ? $0 / $1 : 0;",
		ir.OpILess:   "$dst = (s$width)$0 < (s$width)$1;",
		ir.OpULess:   "$dst = $0 < $1;",
		ir.OpIEqual:  "$dst = $0 == $1;",
		ir.OpAnd:     "$dst = $0 & $1;",
		ir.OpOr:      "$dst = $0 | $1;",
		ir.OpXor:     "$dst = $0 ^ $1;",
		ir.OpAndNot:  "$dst = $0 ^ ($0 & $1);", // which serves masks too
		ir.OpNot:     "$dst = !$0;",
		ir.OpSelect:  "$dst = $0 ? $1 : $2;",
		ir.OpBitcast: "$dst = AS($type, $0);",
		ir.OpToFloat: "$dst = (s$width)$0;",
	},

	move:        "$dst = $0;",
	narrowFloat: "$dst = $0;",
	widenFloat:  "$dst = $0;",
	resizeInt:   "$dst = (s$from)$0;",
	zeroExtend:  "$dst = $0;",

	argument:    "$dst = arg$n;",
	blockIndex:  "$dst = blockIdx.x;",
	threadIndex: "$dst = threadIdx.x;",
	addressOf:   "$dst = (address)$name;",
	advance32:   "$dst = $0 + (u64)$1 * $n;",
	advance64:   "$dst = $0 + $1 * $n;",
	load:        "$dst = AS($type, (u$width)*($space $sign$bits *)($0 + $n));",
	store:       "*(u$bits *)($1 + $n) = AS(u$from, $0);",
	loadVector:  "load($0 + $n, $list);",
	storeVector: "store($0 + $n, $list);",
	merge:       "$dst = ($0 & ((1u << $n) - 1)) | $1 << $n;",
	// The pattern keeps all five low bits of the lane's number, and flips some. So it acts on each half of a wavefront of 64.
	shuffle:     "$dst = AS($type, __builtin_amdgcn_ds_swizzle(AS(s32, $0), 0x1F | $n << 10));",
	barrier:     "__syncthreads();",
	guard:       "if ($0) ",
	beginIf:     "if ($0) {",
	endIf:       "}",
	beginRepeat: "do {",
	repeatWhile: "} while ($0);",
}

// Out of range a conversion is undefined in C++, even if its result is then dropped.
const hipToInt = "$dst = $0 >= -0.5f * 0x1p$width$f && $0 < 0.5f * 0x1p$width$f ? (s$width)$0 : 0;"

// hipVectors defines the loads and stores of several words at once.
const hipVectors = `#define VECTOR(count) typedef T vector __attribute__((vector_size(count * sizeof(T))))
template <class T> static __device__ inline void load(address p, T &a, T &b) { VECTOR(2); vector v = *(vector *)p; a = v[0], b = v[1]; }
template <class T> static __device__ inline void load(address p, T &a, T &b, T &c, T &d) { VECTOR(4); vector v = *(vector *)p; a = v[0], b = v[1], c = v[2], d = v[3]; }
template <class T> static __device__ inline void store(address p, T a, T b) { VECTOR(2); *(vector *)p = vector{a, b}; }
template <class T> static __device__ inline void store(address p, T a, T b, T c, T d) { VECTOR(4); *(vector *)p = vector{a, b, c, d}; }
`

// hipRoots defines the square root. Older releases of ROCm compile the built-in one to the card's bare estimate.
//
// The card gives √x within 1 ULP for float32. For float64 it gives 1/√x within 2**-23, and each of two Newton
// steps squares that error, which leaves y within 1 ULP too. Tuckerman's test then picks among y and its neighbours:
// y is the nearest root exactly if y·below < x ≤ y·above. An FMA gives the signs of those differences unless
// they underflow, so a small x is scaled up first, by an even power of two. With a NaN the tests fail, and y stays.
const hipRoots = `static __device__ inline f32 root(f32 x) {
	bool small = x < 0x1p-64f;
	x *= small ? 0x1p100f : 1;
	f32 y = __builtin_amdgcn_sqrtf(x);
	f32 below = AS(f32, AS(u32, y) - 1), above = AS(f32, AS(u32, y) + 1);
	y = __builtin_fmaf(-y, below, x) <= 0 ? below : __builtin_fmaf(-y, above, x) > 0 ? above : y;
	return y * (small ? 0x1p-50f : 1);
}
static __device__ inline f64 root(f64 x) {
	bool small = x < 0x1p-512;
	x *= small ? 0x1p600 : 1;
	f64 r = __builtin_amdgcn_rsq(x), y = x * r, slope = r * 0.5, e = __builtin_fma(-y, slope, 0.5);
	y = __builtin_fma(y, e, y), slope = __builtin_fma(slope, e, slope);
	y = __builtin_fma(__builtin_fma(-y, y, x), slope, y);
	f64 below = AS(f64, AS(u64, y) - 1), above = AS(f64, AS(u64, y) + 1);
	y = __builtin_fma(-y, below, x) <= 0 ? below : __builtin_fma(-y, above, x) > 0 ? above : y;
	return x == 0 || x == __builtin_inf() ? x : y * (small ? 0x1p-300 : 1);
}
`
