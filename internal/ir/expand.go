package ir

import "github.com/devmath-go/devmath/num"

// Expand writes n in simpler operations, for a back end that has no instruction for it.
// It returns nil if there is nothing simpler.
func Expand(n *Node) *Node {
	var operands [3]*Node
	copy(operands[:], n.Args)
	x, y := Float{operands[0]}, Float{operands[1]}
	i, j := Int{operands[0]}, Int{operands[1]}
	w := n.Width
	switch n.Op {
	case OpSelect:
		if cond := n.Args[0]; cond.Op == OpNot {
			return n.Graph.Add(n.Attrs, cond.Args[0], n.Args[2], n.Args[1])
		}
	case OpNeg:
		return FromBits(Xor(Bits(x), w.SignBit())).Node
	case OpAbs:
		return FromBits(And(Bits(x), w.SignBit()-1)).Node
	case OpCopysign:
		return FromBits(Or(And(Bits(x), w.SignBit()-1), And(Bits(y), w.SignBit()))).Node
	case OpMin:
		return Select(Less(x, y), x, y).Node
	case OpMax:
		return Select(Greater(x, y), x, y).Node
	case OpLeast, OpGreatest, OpLeastMagnitude, OpGreatestMagnitude:
		return extreme(Extreme(n.Op), x, y).Node
	case OpUnordered:
		if x == y {
			return Equal(x, x).Not().Node
		}
		return Equal(x, x).And(Equal(y, y)).Not().Node
	case OpAddRounded, OpMulRounded, OpDivRounded, OpSqrtRounded, OpFMARounded:
		return directed(n.Op, x, y, Float{operands[2]}, n.Mode).Node
	case OpScale:
		return scaleInSteps(x, y).Node
	case OpScaleNormal:
		whole := Shr(Int{operands[2]}, n.Shift)
		return FromBits(IAdd(Bits(x), Shl(whole, w.FractionBits()))).Node
	case OpNormalExponent:
		return ToFloat(ISub(Shr(Bits(Abs(x)), w.FractionBits()), w.MaxExp())).Node
	case OpExponent:
		normal, subnormal := normalize(x)
		return Sub(NormalExponent(normal), Select(subnormal, int(w), 0)).Node
	case OpMantissa:
		normal, _ := normalize(x)
		return FromBits(Or(And(Bits(normal), w.FractionMask()), w.Bits(1))).Node
	case OpToAnyInt:
		return toIntByHalves(x).Node
	case OpToInt:
		return ISub(Bits(Add(x, wholeShift(w))), w.Bits(wholeShift(w))).Node
	case OpToFloat:
		return Sub(FromBits(IAdd(i, w.Bits(wholeShift(w)))), wholeShift(w)).Node
	case OpFromFloat16:
		return fromFloat16(i).Node
	case OpToFloat16:
		return toFloat16(x, n.Mode).Node
	case OpSar:
		sign := w.SignBit() >> n.Shift
		return ISub(Xor(Shr(i, n.Shift), sign), sign).Node
	case OpULess:
		return ILess(Xor(i, w.SignBit()), Xor(j, w.SignBit())).Node
	case OpAnyBits:
		return IEqual(And(i, j), 0).Not().Node
	case OpIMin:
		return ISelect(ILess(i, j), i, j).Node
	case OpIMax:
		return ISelect(ILess(i, j), j, i).Node
	case OpSarBy:
		// Complementing a negative number before and after turns the zeros that are shifted in to ones.
		sign := Sar(i, int(w)-1)
		return Xor(ShrBy(Xor(i, sign), j), sign).Node
	case OpUDiv:
		return divideInFloat64(i, j).Node
	case OpIMul:
		if w == W64 {
			return mulByWords(i, j).Node
		}
	case OpMulHigh:
		if w == W64 {
			return mulHighByWords(i, j).Node
		}
	}
	return nil
}

// toIntByHalves converts any whole number that the integer can hold, signed or unsigned.
func toIntByHalves(x Float) Int {
	half := int(x.Width) / 2
	high := Round(Mul(x, Pow2(-half)), num.ToZero)
	return IAdd(Shl(ToInt(high), half), ToInt(FMA(high, -Pow2(half), x)))
}

// extreme orders the zeros too. Min and Max give their second operand for a tie, so taken in both
// orders they give both zeros, and a bit operation then picks the sign.
func extreme(e Extreme, x, y Float) Float {
	switch e {
	case Least:
		return FromBits(Or(Bits(Min(x, y)), Bits(Min(y, x))))
	case Greatest:
		return FromBits(And(Bits(Max(x, y)), Bits(Max(y, x))))
	}
	// Between equal magnitudes only the sign bits differ.
	tie, smaller := Equal(Abs(x), Abs(y)), Less(Abs(x), Abs(y))
	if e == LeastMagnitude {
		return Select(tie, FromBits(Or(Bits(x), Bits(y))), Select(smaller, x, y))
	}
	return Select(tie, FromBits(And(Bits(x), Bits(y))), Select(smaller, y, x))
}

// wholeShift is the number whose neighbours, far to both sides, are consecutive whole numbers.
func wholeShift(w Width) float64 { return 1.5 * Pow2(w.FractionBits()) }

// normalize returns |x|, times 2**width if it is subnormal.
func normalize(x Float) (normal Float, subnormal Mask) {
	subnormal = Less(Abs(x), x.Width.MinNormal())
	return Mul(Abs(x), Select(subnormal, Pow2(int(x.Width)), 1)), subnormal
}

// scaleInSteps multiplies by three normal powers of two. The last takes as much of n as it
// can, so if an earlier product is rounded, the result is zero or infinite anyway.
func scaleInSteps(x, n Float) Float {
	w := x.Width
	power := func(e Float) Float {
		return FromBits(Shl(Bits(Add(e, wholeShift(w)+float64(w.MaxExp()))), w.FractionBits()))
	}
	limit := func(e Float) Float { return Clamp(e, float64(w.MinExp()), float64(w.MaxExp())) }
	n = Round(n, num.ToNegativeInf)
	third := limit(n)
	rest := Sub(n, third)
	second := limit(rest)
	first := limit(Sub(rest, second))
	return Mul(Mul(Mul(x, power(first)), power(second)), power(third))
}
