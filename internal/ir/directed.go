package ir

import "github.com/devmath-go/devmath/num"

// directed rounds to nearest, finds on which side the exact result lies, and
// steps to the neighbour if the mode says so. No control register is touched.
func directed(op Op, a, b, c Float, mode num.Rounding) Float {
	if mode == num.ToNegativeInf && op == OpAddRounded {
		// The mirror image also gives a sum that cancels its negative zero.
		return Neg(directed(op, Neg(a), Neg(b), c, num.ToPositiveInf))
	}
	if mode == num.ToNegativeInf && op == OpFMARounded {
		return Neg(directed(op, Neg(a), b, Neg(c), num.ToPositiveInf))
	}
	// The shortfall is NaN or zero if y is exact.
	var y, shortfall Float
	switch op {
	case OpAddRounded:
		y, shortfall = sumShortfall(a, b)
	case OpMulRounded:
		y, shortfall = productShortfall(a, b)
	case OpDivRounded:
		y, shortfall = quotientShortfall(a, b)
	case OpSqrtRounded:
		y, shortfall = rootShortfall(a)
	default:
		y, shortfall = fmaShortfall(a, b, c)
	}
	bits := Redirect(Bits(y), Signbit(y), Greater(shortfall, 0), Less(shortfall, 0), mode)
	return Select(IsNaN(y), y, FromBits(bits))
}

// ToOdd is the mode that takes the neighbour whose last bit is set. Only [Redirect] knows it.
const ToOdd = num.ToPositiveInf + 1

// Redirect turns the encoding of a nearest value into that for another mode.
// The masks say where its magnitude is short of the exact one, and where it is too long.
func Redirect(bits Int, negative, short, long Mask, mode num.Rounding) Int {
	inward, outward := ISelect(long, ISub(bits, 1), bits), ISelect(short, IAdd(bits, 1), bits)
	switch mode {
	case num.ToZero:
		return inward
	case num.ToNegativeInf:
		return ISelect(negative, outward, inward)
	case num.ToPositiveInf:
		return ISelect(negative, inward, outward)
	}
	return ISelect(short.Or(long), Or(inward, 1), bits)
}

// sumShortfall and its kin return a result rounded to nearest, and a number with the sign of |exact| - |y|.
func sumShortfall(a, b Float) (y, shortfall Float) {
	swap := Less(Abs(a), Abs(b))
	large, small := Select(swap, b, a), Select(swap, a, b)
	y = Add(large, small)
	return y, Mul(Sub(small, Sub(y, large)), Copysign(1, large))
}

// lift returns the factor whose square keeps a residual of x from underflowing, or 1 if x is large enough.
func lift(x Float) Float {
	precision := x.Width.FractionBits() + 1
	return Select(Less(Abs(x), Pow2(x.Width.MinExp()+2*precision)), Pow2(precision+1), 1)
}

func productShortfall(a, b Float) (y, shortfall Float) {
	y = Mul(a, b)
	s := lift(y)
	residual := FMA(Mul(Abs(a), s), Mul(Abs(b), s), Neg(Mul(Abs(y), Mul(s, s))))
	return y, Select(Equal(y, 0), Min(Abs(a), Abs(b)), residual)
}

func quotientShortfall(a, b Float) (y, shortfall Float) {
	y = Div(a, b)
	s := Mul(lift(a), lift(a))
	return y, FMA(Neg(Mul(Abs(y), s)), Abs(b), Mul(Abs(a), s))
}

func rootShortfall(a Float) (y, shortfall Float) {
	y = Sqrt(a)
	s := lift(a)
	return y, FMA(Neg(Mul(y, s)), Mul(y, s), Mul(a, Mul(s, s)))
}

// fmaShortfall finds the error of an FMA from exact sums and products, as Boldo and Muller do. Where those
// would leave the range, the larger term is scaled to 1; a term far below that counts only by its sign.
func fmaShortfall(a, b, c Float) (y, shortfall Float) {
	w := a.Width
	precision := w.FractionBits() + 1
	y = FMA(a, b, c)
	large := Pow2(w.MaxExp() - 2)
	unusual := Outside(Abs(Mul(a, b)), Pow2(w.MinExp()+2*precision+2), large).Or(Beyond(c, large))

	regular := func(x Float) Mask { return Less(0, Abs(x)).And(IsFinite(x)) }
	inexact := regular(a).And(regular(b)).And(IsFinite(c))
	productExp := Add(Exponent(a), Exponent(b))
	addendExp := Select(Equal(c, 0), productExp, Exponent(c))
	top, negligible := Max(productExp, addendExp), -2*precision-8
	term := func(x, exp Float) Float { return Scale(Copysign(Mantissa(x), x), Max(Sub(exp, top), negligible)) }
	scaled := RareAll(unusual, []Float{
		Select(inexact, term(a, productExp), 0), Select(inexact, Copysign(Mantissa(b), b), 0),
		Select(inexact.AndNot(Equal(c, 0)), term(c, addendExp), 0), Select(inexact, Scale(y, Neg(top)), 0),
	}, []Float{a, b, c, y})
	a, b, c = scaled[0], scaled[1], scaled[2]

	product, nearest := Mul(a, b), FMA(a, b, c)
	low, lowError := TwoSum(c, FMA(a, b, Neg(product)))
	high, highError := TwoSum(product, low)
	residual := Add(Add(Sub(high, nearest), highError), lowError)
	return y, Mul(Add(Sub(nearest, scaled[3]), residual), Copysign(1, nearest))
}

// TwoSum returns a+b rounded, and its rounding error.
func TwoSum(a, b Float) (sum, err Float) {
	sum = Add(a, b)
	fromB := Sub(sum, a)
	return sum, Add(Sub(a, Sub(sum, fromB)), Sub(b, fromB))
}
