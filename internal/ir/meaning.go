package ir

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/devmath-go/devmath/internal/ir/format"
	"github.com/devmath-go/devmath/num"
)

// certainty says how much of a value all machines agree on.
type certainty uint8

const (
	known     certainty = iota
	someNaN             // a NaN, of any sign and payload
	atLeast             // an unsigned integer no less than its bits, such as the encoding of some NaN
	undefined           // anything
)

// A lane is a value as the interpreter holds it.
type lane struct {
	bits uint64
	certainty
}

func truth(b bool) lane {
	if b {
		return lane{bits: 1}
	}
	return lane{}
}

// computed returns the lane that holds v, rounded to w. If that is a NaN, its bits are open.
func computed(w Width, v float64) lane {
	if v != v {
		return lane{w.Bits(v), someNaN}
	}
	return lane{bits: w.Bits(v)}
}

// apply is the meaning of every operation.
func apply(n *Node, args []lane) lane {
	switch n.Op {
	case OpSelect:
		switch args[0] {
		case truth(true):
			return args[1]
		case truth(false):
			return args[2]
		}
		// An open condition does no harm between values that are alike.
		if args[1] == args[2] || args[1].certainty == someNaN && args[2].certainty == someNaN {
			return args[1]
		}
	case OpAdd, OpSub, OpMul, OpDiv, OpFMA:
		// A NaN gives a NaN, whatever the other operands are.
		if slices.ContainsFunc(args, func(a lane) bool { return a.certainty == someNaN }) {
			return computed(n.Width, NaN)
		}
	case OpAnd, OpOr, OpAndNot:
		// One known operand may settle a condition.
		settles := [2]lane{truth(n.Op == OpOr), truth(n.Op != OpAnd)}
		if n.Kind == KindMask && (args[0] == settles[0] || args[1] == settles[1]) {
			return settles[0]
		}
	}
	var bits [3]uint64
	worst := known
	for i, a := range args {
		bits[i], worst = a.bits, max(worst, a.certainty)
	}
	w := n.Args[0].Width
	switch {
	case worst == undefined:
		return lane{certainty: undefined}
	case n.Args[0].Kind == KindFloat:
		return applyFloat(n, w, args, bits)
	case worst == atLeast:
		return applyToBound(n, args)
	}
	result := applyInt(n, w, bits[0], bits[1])
	result.bits &= n.Width.allBits()
	return result
}

func applyFloat(n *Node, w Width, args []lane, bits [3]uint64) lane {
	x, y, z := w.Value(bits[0]), w.Value(bits[1]), w.Value(bits[2])
	rounded := func(v float64) lane { return computed(n.Width, v) }
	normal := func(v float64) bool { return w.MinNormal() <= math.Abs(v) && math.Abs(v) <= w.MaxFinite() }
	fraction, exponent := math.Frexp(math.Abs(x))

	switch n.Op {
	case OpAdd, OpSub, OpMul, OpDiv, OpSqrt, OpFMA:
		return rounded(nearest(n.Op, w, x, y, z))
	case OpAddRounded, OpMulRounded, OpDivRounded, OpSqrtRounded, OpFMARounded:
		op, _ := n.Op.Nearest()
		return rounded(inMode(op, w, x, y, z, n.Mode))
	case OpRound:
		return rounded(roundToWhole[n.Mode](x))
	case OpResize:
		return rounded(x)
	case OpLess:
		return truth(x < y)
	case OpLessEq:
		return truth(x <= y)
	case OpEqual:
		return truth(x == y)
	case OpUnordered:
		return truth(x != x || y != y)
	case OpMin, OpMax:
		if n.Op == OpMin && x < y || n.Op == OpMax && x > y {
			return args[0]
		}
		return args[1]
	case OpLeast, OpGreatest, OpLeastMagnitude, OpGreatestMagnitude:
		if x == x && y == y {
			return rounded(Extreme(n.Op).pick(x, y))
		}
	case OpNeg:
		return lane{bits[0] ^ w.SignBit(), args[0].certainty}
	case OpAbs:
		return lane{bits[0] &^ w.SignBit(), args[0].certainty}
	case OpCopysign:
		if args[1].certainty == known {
			return lane{bits[0]&^w.SignBit() | bits[1]&w.SignBit(), args[0].certainty}
		}
	case OpBitcast:
		if args[0].certainty == known {
			return args[0]
		}
		return lane{w.Bits(Inf) + 1, atLeast}
	case OpScale:
		if math.Abs(y) < 1<<20 {
			return rounded(math.Ldexp(x, int(math.Floor(y))))
		}
	case OpScaleNormal:
		if math.Abs(y) < 1<<20 {
			if scaled := math.Ldexp(x, int(math.Floor(y))); normal(x) && normal(scaled) {
				return rounded(scaled)
			}
		}
	case OpExponent, OpNormalExponent:
		if 0.5 <= fraction && fraction < 1 && (n.Op == OpExponent || normal(x)) {
			return rounded(float64(exponent - 1))
		}
	case OpMantissa:
		if 0.5 <= fraction && fraction < 1 {
			return rounded(2 * fraction)
		}
	case OpToFloat16:
		if x == x || args[0] == (lane{bits: w.Bits(NaN)}) {
			return lane{bits: BitsIn(format.Float16, x, n.Mode)}
		}
	case OpToInt, OpToAnyInt:
		fits := math.Abs(x) < Pow2(w.FractionBits()-1) || n.Op == OpToAnyInt && -Pow2(int(w)-1) <= x && x < Pow2(int(w)-1)
		if x == math.Trunc(x) && fits {
			return lane{bits: uint64(int64(x)) & w.allBits()}
		}
	default:
		panic(fmt.Sprintf("ir: %v on floats", n.Op))
	}
	return lane{certainty: undefined}
}

var roundToWhole = [...]func(float64) float64{
	num.ToNearestEven: math.RoundToEven, num.ToZero: math.Trunc, num.ToNegativeInf: math.Floor, num.ToPositiveInf: math.Ceil,
}

func (e Extreme) pick(x, y float64) float64 {
	lesser, greater := min(x, y), max(x, y)
	if (e == LeastMagnitude || e == GreatestMagnitude) && math.Abs(lesser) > math.Abs(greater) {
		lesser, greater = greater, lesser
	}
	if e == Least || e == LeastMagnitude {
		return lesser
	}
	return greater
}

// applyToBound knows enough of a lower bound to see that any NaN is [Beyond] and [Outside],
// and that its magnitude has a greater encoding than that of any number.
func applyToBound(n *Node, args []lane) lane {
	if n.Op == OpILess && encodesMagnitude(n.Args[0]) && encodesMagnitude(n.Args[1]) {
		switch {
		case args[0].certainty == known && args[0].bits < args[1].bits:
			return truth(true)
		case args[1].certainty == known && args[1].bits <= args[0].bits:
			return truth(false)
		}
	}
	if len(args) == 2 && args[1].certainty == known && args[1].bits <= args[0].bits {
		switch n.Op {
		case OpISub:
			return lane{args[0].bits - args[1].bits, atLeast}
		case OpULess:
			return truth(false)
		}
	}
	return lane{certainty: undefined}
}

func encodesMagnitude(n *Node) bool { return n.Op == OpBitcast && n.Args[0].Op == OpAbs }

func applyInt(n *Node, w Width, a, b uint64) lane {
	i, j := w.Signed(a), w.Signed(b)
	switch n.Op {
	case OpIAdd:
		return lane{bits: a + b}
	case OpISub:
		return lane{bits: a - b}
	case OpIMul:
		return lane{bits: a * b}
	case OpMulWide:
		return lane{bits: (a & lowWord) * (b & lowWord)}
	case OpMulHigh:
		high, low := bits.Mul64(a, b)
		return lane{bits: ByWidth(w, low>>32, high)}
	case OpUDiv:
		if b == 0 {
			return lane{}
		}
		return lane{bits: a / b}
	case OpIMin:
		return lane{bits: uint64(min(i, j))}
	case OpIMax:
		return lane{bits: uint64(max(i, j))}
	case OpShl:
		return lane{bits: a << n.Shift}
	case OpShr:
		return lane{bits: a >> n.Shift}
	case OpSar:
		return lane{bits: uint64(i >> n.Shift)}
	case OpShlBy:
		return lane{bits: a << b}
	case OpShrBy:
		return lane{bits: a >> b}
	case OpSarBy:
		return lane{bits: uint64(i >> b)}
	case OpAnd:
		return lane{bits: a & b}
	case OpOr:
		return lane{bits: a | b}
	case OpXor:
		return lane{bits: a ^ b}
	case OpAndNot:
		return lane{bits: a &^ b}
	case OpNot:
		return truth(a == 0)
	case OpILess:
		return truth(i < j)
	case OpULess:
		return truth(a < b)
	case OpIEqual:
		return truth(a == b)
	case OpAnyBits:
		return truth(a&b != 0)
	case OpBitcast, OpResize:
		return lane{bits: uint64(i)}
	case OpLookup:
		return lane{bits: n.Table.At(w, int(a%uint64(n.Table.Len(w))))}
	case OpFromFloat16:
		if a>>16 == 0 {
			return computed(w, format.Float16.Value(a))
		}
		return lane{certainty: undefined}
	case OpToFloat:
		if math.Abs(float64(i)) < Pow2(w.FractionBits()-1) {
			return lane{bits: w.Bits(float64(i))}
		}
		return lane{certainty: undefined}
	}
	panic(fmt.Sprintf("ir: %v on integers", n.Op))
}
