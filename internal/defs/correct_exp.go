package defs

import (
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// The correctly rounded exponentials and hyperbolic functions. See [method].

func (Catalog) ExpRounded() *Function {
	return defineCorrect(Catalog{}.Exp(), baseE.expMethod())
}

func (Catalog) Exp2Rounded() *Function {
	return defineCorrect(Catalog{}.Exp2(), base2.expMethod())
}

func (Catalog) Exp10Rounded() *Function {
	return defineCorrect(Catalog{}.Exp10(), base10.expMethod())
}

func (c Catalog) Expm1Rounded() *Function {
	return defineCorrect(c.Expm1(), method{
		edges: func(x Float) edges { return growing(x, 87, -18, 90, -1) },
		short: func(x Float) Float { return shortExpm1(x, math.Log2E) }, accuracy: 43,
		precise:  func(x, _ Float) wide { return baseE.precisePower(x.To(W64)).plus(-1).normalized() },
		nearZero: func(x Float) wide { return wide{x, Mul(x, Mul(x, 0.5))} },
	})
}

func (c Catalog) SinhRounded() *Function {
	return defineCorrect(c.Sinh(), method{
		edges: func(x Float) edges { return growing(x, 90, -90, 90, -Inf) },
		short: shortSinh, accuracy: 43,
		precise:  func(x, _ Float) wide { return preciseHyperbolic(x, -1) },
		nearZero: oddSeries(1.0 / 6),
	})
}

func (c Catalog) CoshRounded() *Function {
	return defineCorrect(c.Cosh(), method{
		edges: func(x Float) edges { return growing(x, 90, -90, 90, Inf) },
		short: shortCosh, accuracy: 43,
		precise:  func(x, _ Float) wide { return preciseHyperbolic(x, 1) },
		nearZero: evenSeries(0.5),
	})
}

func (c Catalog) TanhRounded() *Function {
	return defineCorrect(c.Tanh(), method{
		edges: func(x Float) edges { return levelling(x, 10) },
		short: shortTanh, accuracy: 43, precise: preciseTanh, nearZero: oddSeries(-1.0 / 3),
	})
}

// growing returns the edges of a function that tends to +Inf. It is usual below a
// magnitude, rounds alike from lo down and from hi up, and has the given limit at -Inf.
func growing(x Float, usual, lo, hi, limit float64) edges {
	unusual := Beyond(x, usual)
	return edges{unusual, Rare(unusual, Clamp(x, lo, hi), x), IsFinite(x).Not(), limitsAt(x, limit, Inf)}
}

func (b radix) expMethod() method {
	return method{
		quick: b.quickPower,
		// The ends are not whole powers of two, which would be in doubt.
		edges: func(x Float) edges { return growing(x, b.normalPowers(), -151.5/b.log2, 128.5/b.log2, 0) },
		short: b.shortPower, accuracy: 40,
		precise: func(x, _ Float) wide {
			power := b.precisePower(x.To(W64)).normalized()
			if b == base10 {
				return power.snapped()
			}
			return power
		},
		nearZero: func(x Float) wide { return wide{x.Const(1), Mul(x, b.log2*math.Ln2)} },
	}
}

// normalPowers returns a magnitude of x below which b**x is a normal float32.
func (b radix) normalPowers() float64 { return math.Floor(126 / b.log2) }

// quickPower returns b**x = 2**⌊n⌋ · t · e**r, where n is a multiple of 1/32, and t is the float nearest to 2**(n-⌊n⌋).
// What that rounding of t loses is made up for in the low word of r. Then
//
//	t·e**r = t + t·r.hi + t·(r.lo + r²·q(r)).
//
// The first two terms are added exactly. The roundings of the last add up to 3.5 units of 2**-24·t·r², and the fit to under a half.
// However small r is, those of r.lo remain, which are below 2**-42.
func (b radix) quickPower(x Float) (y Float, doubt Mask) {
	const bits, radius, power = 5, 0.01084, "exp2(j/32)"
	n := Nearest(x, b.log2, bits)
	t := Lookup(fit.Table(W32, power, 1<<bits), n.Index)
	r := wide{Sub(x, n.Value), Lookup(fit.Table(W32, "log("+power+"/stored("+power+"))", 1<<bits), n.Index)}
	if b != base2 {
		octave := b.log + "(2)"
		r.hi = FMA(n.Value, -fit.Value(W32, octave), x)
		r.lo = FMA(n.Value, fit.Value(W32, "(stored("+octave+")-"+octave+")*log(2)/"+octave), r.lo)
	}
	if b != baseE {
		logOfBase := wideConst(x, "log(2)/"+b.log+"(2)")
		product := twoProduct(r.hi, logOfBase.hi)
		r = wide{product.hi, Add(product.lo, FMA(r.hi, logOfBase.lo, r.lo))}
	}

	whole := r.rounded()
	square := Mul(whole, whole)
	q := polynomial(whole, fit.Minimax{Of: "(expm1(x)-x)/(x*x)", Weight: "1", Lo: -radius, Hi: radius, Terms: 3})
	sum := fastTwoFMA(t, r.hi, t)
	sum.lo = FMA(t, FMA(square, q, r.lo), sum.lo)
	y, doubt = sum.roundedWithin(FMA(t, square, 0x1p-20), 0x1p-22)
	return n.Scale(y), doubt.Or(Beyond(x, b.normalPowers()))
}

// inOctaves returns x·factor = n + r in float64, with whole n and |r| ≤ 1/2.
func inOctaves(x Float, factor float64) (n Step, r Float) {
	x = x.To(W64)
	n = Nearest(x, factor, 0)
	return n, FMA(x, factor, Neg(n.Value))
}

// shortPower returns b**x = 2**n · 2**r. With no table, it is as quick on narrow vectors as on wide ones.
func (b radix) shortPower(x Float) Float {
	n, r := inOctaves(x, b.log2)
	return n.Scale(shortPolynomial(r, fit.Minimax{Of: "exp2(x)", Weight: "exp2(-x)", Lo: -0.5, Hi: 0.5, Terms: 9}))
}

// shortExpm1 returns 2**(x·factor) - 1 = 2**n·(2**r - 1) - (1 - 2**n). Written so, it keeps the sign of a zero.
func shortExpm1(x Float, factor float64) Float {
	n, r := inOctaves(x, factor)
	slope := shortPolynomial(r, fit.Minimax{Of: "(exp2(x)-1)/x", Weight: "x/(exp2(x)-1)", Lo: -0.5, Hi: 0.5, Terms: 9})
	power := n.Scale(r.Const(1))
	return FMA(power, Mul(r, slope), Neg(Sub(1, power)))
}

// shortTanh returns (e**2x - 1)/(e**2x + 1).
func shortTanh(x Float) Float {
	m := shortExpm1(x, 2*math.Log2E)
	return Div(m, Add(m, 2))
}

// A hyperbolicParts is e**±x/2 = 2**±n · (even ± r·odd), where up and down are 2**±n.
type hyperbolicParts struct{ up, down, even, r, odd Float }

func hyperbolicPartsOf(x Float) hyperbolicParts {
	const even, odd = "cosh(sqrt(x)*log(2))/2", "sinh(sqrt(x)*log(2))/sqrt(x)/2"
	n, r := inOctaves(x, math.Log2E)
	square, up := Mul(r, r), n.Scale(r.Const(1))
	return hyperbolicParts{
		up: up, down: FromBits(ISub(2*W64.Bits(1), Bits(up))), r: r,
		even: shortPolynomial(square, fit.Minimax{Of: even, Weight: "2", Hi: 0.25, Terms: 5}),
		odd:  shortPolynomial(square, fit.Minimax{Of: odd, Weight: "2/log(2)", Hi: 0.25, Terms: 5}),
	}
}

// shortSinh subtracts the powers of two first, so nothing cancels for a small x. The negation keeps the sign of a zero.
func shortSinh(x Float) Float {
	h := hyperbolicPartsOf(x)
	return FMA(Neg(Sub(h.down, h.up)), h.even, Mul(Add(h.up, h.down), Mul(h.r, h.odd)))
}

func shortCosh(x Float) Float {
	h := hyperbolicPartsOf(x)
	return FMA(h.up, FMA(h.r, h.odd, h.even), Mul(h.down, FMA(Neg(h.r), h.odd, h.even)))
}

// precisePower returns b**x for a float64 x, as 2**n times the Taylor series of 2**r. Its relative error is
// below 2**-66, and falls with r**5 down to 2**-103. So 1 can be subtracted from it for any x that is not tiny.
func (b radix) precisePower(x Float) wide {
	octaves := exactly(x)
	if b != base2 {
		octaves = wideConst(x, "1/"+b.log+"(2)").times(x)
	}
	n := Nearest(octaves.hi, 1, 0)
	r := fastTwoSum(Sub(octaves.hi, n.Value), octaves.lo)
	return series{"pow(log(2), j)/gamma(j+1)", 16, 5}.sum(r).scaled(n.Scale(x.Const(1)))
}

// preciseHyperbolic returns (e**x + sign·e**-x)/2.
func preciseHyperbolic(x Float, sign float64) wide {
	x = x.To(W64)
	power := baseE.precisePower(x)
	return power.add(exactly(x.Const(sign)).div(power)).scaled(x.Const(0.5)).normalized()
}

func preciseTanh(x, _ Float) wide {
	power := baseE.precisePower(Add(x, x).To(W64))
	return power.plus(-1).div(power.plus(1)).normalized()
}
