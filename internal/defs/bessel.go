package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) J0() *Function {
	return defineBessel(Function{
		Name: "J0", Device: "j0", Doc: "the order-zero Bessel function of the first kind",
		Body: unary(func(x Float) Float { return besselJ0.firstKind(x) }), Limit: 1, Exact: "j0(x)", OftenAt: []float64{0},
		Special: []string{"J0(±0) = 1", "J0(±Inf) = 0", "J0(NaN) = NaN"},
	})
}

func (Catalog) J1() *Function {
	return defineBessel(Function{
		Name: "J1", Device: "j1", Doc: "the order-one Bessel function of the first kind",
		Body: unary(func(x Float) Float { return besselJ1.firstKind(x) }), Exact: "copysign(1, x)*j1(abs(x))", TieBreak: tiesInward, OftenAt: []float64{0},
		Special: []string{"J1(±0) = ±0", "J1(±Inf) = ±0", "J1(NaN) = NaN"},
	})
}

func (Catalog) Y0() *Function {
	return defineBessel(Function{
		Name: "Y0", Device: "y0", Doc: "the order-zero Bessel function of the second kind",
		Body: unary(func(x Float) Float { return besselY0.secondKind(x, y0NearPole(x)) }), Exact: "y0(x)",
		Special: []string{"Y0(±0) = -Inf", "Y0(+Inf) = 0", "Y0(x) = NaN for x < 0", "Y0(NaN) = NaN"},
	})
}

func (Catalog) Y1() *Function {
	return defineBessel(Function{
		Name: "Y1", Device: "y1", Doc: "the order-one Bessel function of the second kind",
		Body: unary(func(x Float) Float { return besselY1.secondKind(x, y1NearPole(x)) }), Exact: "y1(x)",
		Special: []string{"Y1(±0) = -Inf", "Y1(+Inf) = 0", "Y1(x) = NaN for x < 0", "Y1(NaN) = NaN"},
	})
}

func defineBessel(f Function) *Function {
	f.Family, f.MaxULP = SpecialFamily, 2
	f.Note = "For a float64 with |x| > 50, the error is in ULP of the larger of the result and the amplitude Sqrt(2/(Pi*|x|))."
	f.ErrorScale, f.ScalesFloat64Only = "when(abs(x) > 50, sqrt(2/(pi*abs(x))), 0)", true
	return define(f)
}

// A bessel is one of the four functions.
type bessel struct {
	name  string // in formulas
	order int
	// shift places the zeros: that of number k lies near (k + shift/4)·π.
	shift     int
	firstZero int // the least such k
}

var (
	besselJ0 = bessel{"j0", 0, -1, 1}
	besselJ1 = bessel{"j1", 1, 1, 0}
	besselY0 = bessel{"y0", 0, 1, 0}
	besselY1 = bessel{"y1", 1, 3, 0}
)

const (
	besselNear = 0.5 // below here the pole of Y is taken out
	besselFar  = 8.0 // from here on the functions are taken as waves
)

// nearestZero returns the number of the zero that is nearest to x.
func (b bessel) nearestZero(x float64) int { return int(math.Round(x/math.Pi - float64(b.shift)/4)) }

// zero returns that of number k, from the first two terms of McMahon's expansion.
func (b bessel) zero(k int) zero {
	if b == besselJ1 && k == 0 {
		return "0"
	}
	beta := (float64(k) + float64(b.shift)/4) * math.Pi
	return zero(fmt.Sprintf("%szero(%.2f)", b.name, beta-float64(4*b.order*b.order-1)/(8*beta)))
}

// firstKind returns J, from [bessel.piecewise] up to besselFar, and from [bessel.wave] beyond.
//
// Error budget of J0, J1, Y0 and Y1, in ULP, just outside the margin of [bessel.mendedAtZeros]:
//
//	                                  float32  float64
//	the fits and the tables              0.50     0.50
//	roundings in the phase               0.50     0.50
//	those in the sine and the modulus    0.06     0.06
//	the last rounding                    0.50     0.50
//	total                                1.56     1.56
func (b bessel) firstKind(x Float) Float {
	p := widening(Abs(x), besselFar, 1)
	y := Select(p.below(besselFar), b.piecewise(p, ByWidth(x.Width, 5, 11)), b.wave(Abs(x)))
	special := Select(IsNaN(x), NaN, withParity(b.order, x.Const(0), x))
	return Rare(Beyond(x, Inf), special, withParity(b.order, y, x))
}

// secondKind returns Y in the same way, on pieces that shrink toward the pole.
// Below besselNear it takes the value nearPole, on a rare path.
func (b bessel) secondKind(x, nearPole Float) Float {
	p := geometric(x, -1, 4, mostPieces(x.Width))
	y := Select(Less(x, besselFar), b.piecewise(p, ByWidth(x.Width, 6, 14)), b.wave(Abs(x)))

	unusual := Outside(x, besselNear, Inf)
	special := Select(Equal(x, 0), -Inf, Select(Equal(x, Inf), 0, NaN))
	return Rare(unusual, Rare(Less(0, x).And(Less(x, besselNear)), nearPole, special), y)
}

// piecewise fits the function on each piece of p, with its [zero] divided out if it is near one.
func (b bessel) piecewise(p partition, terms int) Float {
	const none = -1 // in the table of first words
	w := p.x.Width
	firsts, seconds := make([]float64, p.pieces), make([]float64, p.pieces)
	for j := range p.pieces {
		firsts[p.row(j)] = none
		if z, near := b.zeroBeside(p.start(j), p.start(j+1)); near {
			firsts[p.row(j)], seconds[p.row(j)] = z.words(w)[0], z.words(w)[1]
		}
	}
	cofactor := p.curve(terms, func(lo, hi float64) target {
		if z, near := b.zeroBeside(lo, hi); near {
			return relatively(z.dividedOut(b.name + "(x)"))
		}
		return relatively(b.name + "(x)")
	})
	index := p.index(p.key)
	first := Lookup(firsts, index)
	d := distanceFromZero(Select(Less(first, 0), 1, Sub(p.x, first)), Lookup(seconds, index))
	return FMA(d.hi, cofactor.hi, FMA(d.hi, cofactor.lo, Mul(d.lo, cofactor.rounded())))
}

// zeroBeside returns the zero to divide out of the piece [lo, hi). There is none for a piece around
// a crest, which is flatter as it is, nor for one in which x - z would be rounded.
func (b bessel) zeroBeside(lo, hi float64) (z zero, near bool) {
	const reach = 1.25
	middle := (lo + hi) / 2
	z = b.zero(max(b.nearestZero(middle), b.firstZero))
	at := z.words(W64)[0]
	exactUpTo := Pow2(math.Ilogb(min(lo, at)) + 1)
	return z, math.Abs(middle-at) < reach && (at == 0 || max(hi-at, at-lo) <= exactUpTo)
}

// y0NearPole is (2/π)·J0(x)·log x + b(x²).
func y0NearPole(x Float) Float {
	lead := fit.Value(x.Width, "2/pi")
	a := evenNearZero(x, fmt.Sprintf("2/pi*j0(x)-%x", lead), "2", 4, 7)
	b := evenNearZero(x, "y0(x)-2/pi*j0(x)*log(x)", "2", 4, 7)
	log := coarseLog(x)
	return FMA(log.hi, lead, FMA(log.lo, lead, FMA(log.rounded(), a, b)))
}

// y1NearPole is (-2/π + x²·((2/π)·J1(x)/x·log x + b(x²)))/x.
//
// Error budget of Y1, in ULP, near x = 0.35:
//
//	                           float32  float64
//	the fits, there               0.04     0.02
//	evaluating the term in x²     0.40     0.40
//	rounding the numerator        0.71     0.71
//	the last rounding             0.50     0.50
//	total                         1.65     1.63
func y1NearPole(x Float) Float {
	a := evenNearZero(x, "2/pi*j1(x)/x", "x*x", 3, 6)
	b := evenNearZero(x, "(y1(x)+2/pi/x-2/pi*j1(x)*log(x))/x", "2*x*x", 4, 6)
	lead := wideConst(x, "-2/pi")
	return Div(Add(lead.hi, FMA(Mul(x, x), FMA(coarseLog(x).rounded(), a, b), lead.lo)), x)
}

// evenNearZero fits an even function up to besselNear.
func evenNearZero(x Float, of, weight string, terms32, terms64 int) Float {
	return polynomial(Mul(x, x), fit.Minimax{
		Of: fit.At(of, "sqrt(x)"), Weight: fit.At(weight, "sqrt(x)"), Hi: besselNear * besselNear, Terms: ByWidth(x.Width, terms32, terms64),
	})
}
