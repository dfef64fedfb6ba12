package programs

import (
	"slices"

	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// An operation makes one value of about the given width, from those that the builder has.
// One that has a domain applies to any operands, and then drops the lanes that are outside it.
type operation func(b *builder, w Width) *Node

func onFloat(f func(Float) Float) operation {
	return func(b *builder, w Width) *Node { return f(b.float(w)).Node }
}

func onFloats(f func(x, y Float) Float) operation {
	return func(b *builder, w Width) *Node { return f(b.float(w), b.float(w)).Node }
}

func onInts(f func(i, j Int) Int) operation {
	return func(b *builder, w Width) *Node { return f(b.int(w), b.int(w)).Node }
}

func onMasks(f func(m, n Mask) Mask) operation {
	return func(b *builder, _ Width) *Node { return f(b.mask(), b.mask()).Node }
}

func shifting(f func(Int, int) Int) operation {
	return func(b *builder, w Width) *Node { return f(b.int(w), b.random.IntN(int(w))).Node }
}

// shiftingBy makes counts of which half are less than the width, or now and then any counts.
func shiftingBy(f func(i, count Int) Int) operation {
	return func(b *builder, w Width) *Node {
		count := b.int(w)
		if b.random.IntN(4) > 0 {
			count = And(count, 2*int(w)-1)
		}
		return f(b.int(w), count).Node
	}
}

func mulWide(b *builder, w Width) *Node {
	if w == W32 {
		return b.int(w).Node
	}
	return MulWide(b.int(w), b.int(w)).Node
}

// divide shortens its operands, so that quotients of all sizes occur. On a CPU it takes 64-bit lanes and a rare path.
func divide(b *builder, w Width) *Node {
	if !b.branches && len(b.widths) == 1 {
		return UDiv(b.int(w), b.random.Uint64()>>b.random.IntN(64)).Node
	}
	shortened := func() Int { return Shr(b.int(w), oneOf(b.random, 0, b.random.IntN(int(w)))) }
	return UDiv(shortened(), shortened()).Node
}

// comparing also makes the opposite, which some machines get for free.
func comparing[V Float | Int](operand func(*builder, Width) V, f func(a, b V) Mask) operation {
	return func(b *builder, w Width) *Node {
		m := f(operand(b, w), operand(b, w))
		return oneOf(b.random, m, m.Not()).Node
	}
}

func extreme(e Extreme) operation {
	return onFloats(func(x, y Float) Float { return Select(Unordered(x, y), 1, e.Of(x, y)) })
}

// directed rounds the operation in some mode. Constant operands leave no operation to round.
func directed(op operation, want Op) operation {
	return func(b *builder, w Width) *Node {
		n := op(b, w)
		// Where a machine lacks it, such an operation has a rare path.
		if n.Op != want || !b.branches && len(b.widths) == 1 {
			return n
		}
		return Rounded(Float{Node: n}, b.mode()).Node
	}
}

// onFloat16 keeps 32-bit lanes out of a program that is to have none.
func onFloat16(f func(b *builder) *Node) operation {
	return func(b *builder, w Width) *Node {
		if !slices.Contains(b.widths, W32) {
			return b.float(w).Node
		}
		return f(b)
	}
}

func fma(b *builder, w Width) *Node {
	signed := func() Float {
		x := b.float(w)
		return oneOf(b.random, x, x, Neg(x))
	}
	return FMA(signed(), signed(), signed()).Node
}

func regular(x Float) Mask { return IsFinite(x).And(Less(0, Abs(x))) }

func normal(x Float) Mask { return IsFinite(x).And(LessEq(x.Width.MinNormal(), Abs(x))) }

var add, mul, div, sqrt = onFloats(Add[Float, Float]), onFloats(Mul[Float, Float]), onFloats(Div[Float, Float]), onFloat(Sqrt)

var operations = []operation{
	add, onFloats(Sub[Float, Float]), mul, div, sqrt, fma,
	directed(add, OpAdd), directed(mul, OpMul), directed(div, OpDiv), directed(sqrt, OpSqrt), directed(fma, OpFMA),
	onFloat(Neg), onFloat(Abs), onFloats(Min[Float, Float]), onFloats(Max[Float, Float]),
	extreme(Least), extreme(Greatest), extreme(LeastMagnitude), extreme(GreatestMagnitude),
	func(b *builder, w Width) *Node { return Copysign(b.float(w), b.seen(w)).Node },
	func(b *builder, w Width) *Node { return Round(b.float(w), b.mode()).Node },

	onFloat(func(x Float) Float { return Select(regular(x), Exponent(x), x) }),
	onFloat(func(x Float) Float { return Select(regular(x), Mantissa(x), x) }),
	onFloat(func(x Float) Float { return Select(normal(x), NormalExponent(x), x) }),
	onFloats(func(x, n Float) Float { return Select(Less(Abs(n), 1<<20), Scale(x, n), x) }),
	onFloats(func(x, n Float) Float {
		inRange := Less(Abs(n), 60).And(Less(0x1p-60, Abs(x))).And(Less(Abs(x), 0x1p60))
		return Select(inRange, Nearest(n, 1, 4).Scale(x), x)
	}),
	func(b *builder, w Width) *Node {
		x := Round(b.float(w), num.ToZero)
		return ISelect(Less(Abs(x), Pow2(w.FractionBits()-1)), ToInt(x), 7).Node
	},
	func(b *builder, w Width) *Node {
		x := Round(b.float(w), num.ToZero)
		return ISelect(Less(Abs(x), Pow2(int(w)-1)), ToAnyInt(x), 7).Node
	},
	func(b *builder, w Width) *Node { return ToFloat(Sar(b.int(w), int(w)-w.FractionBits()+2)).Node },
	onFloat16(func(b *builder) *Node { return Decode(And(b.int(W32), 0xFFFF), Float16).Node }),
	onFloat16(func(b *builder) *Node { return Encode(b.seen(W32), Float16, b.mode()).Node }),

	onInts(IAdd[Int, Int]), onInts(ISub[Int, Int]), onInts(IMin[Int, Int]), onInts(IMax[Int, Int]),
	onInts(And[Int]), onInts(Or[Int]), onInts(Xor[Int]), onInts(AndNot[Int]),
	func(b *builder, w Width) *Node {
		logic := func() func(i, j Int) Int { return oneOf(b.random, And[Int], Or[Int], Xor[Int], AndNot[Int]) }
		return logic()(logic()(b.int(w), b.int(w)), logic()(b.int(w), b.int(w))).Node
	},
	shifting(Shl), shifting(Shr), shifting(Sar), shiftingBy(ShlBy), shiftingBy(ShrBy), shiftingBy(SarBy),
	onInts(IMul[Int, Int]), onInts(MulHigh[Int]), mulWide, divide,

	comparing((*builder).float, Less[Float, Float]), comparing((*builder).float, LessEq[Float, Float]),
	comparing((*builder).float, Equal[Float, Float]), comparing((*builder).float, Unordered),
	comparing((*builder).int, ILess[Int, Int]), comparing((*builder).int, ULess[Int, Int]),
	comparing((*builder).int, IEqual[Int]), comparing((*builder).int, AnyBits[Int]),
	onMasks(Mask.And), onMasks(Mask.Or), onMasks(Mask.Xor), onMasks(Mask.AndNot),
	func(b *builder, _ Width) *Node { return b.mask().Not().Node },
	func(b *builder, w Width) *Node { return Outside(b.float(w), 1, 100).Node },

	func(b *builder, w Width) *Node { return Select(b.mask(), b.float(w), b.float(w)).Node },
	func(b *builder, w Width) *Node { return Select(b.mask(), Add(b.float(w), b.float(w)), b.float(w)).Node },
	func(b *builder, w Width) *Node { return ISelect(b.mask(), b.int(w), b.int(w)).Node },
	func(b *builder, w Width) *Node { return b.float(b.width()).To(w).Node },
	func(b *builder, w Width) *Node { return b.int(b.width()).To(w).Node },
	lookup,
}

// lookup adds the entries of some tables that share an index.
func lookup(b *builder, w Width) *Node {
	index, table := b.int(w), make([]float64, oneOf(b.random, 2, 4, 8, 16, 16, 32, 32, 64))
	sum := b.float(w)
	for range 1 + b.random.IntN(5) {
		for i := range table {
			table[i] = b.random.Float64()
		}
		sum = Add(sum, Lookup(table, index))
	}
	return sum.Node
}
