package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// The roots of degree d start from an estimate y of x**(-1/d). Its residual r = x·y**d - 1 is small, and
//
//	x**(-1/d) = y·(1+r)**(-1/d),  x**(1/d) = x·y**(d-1)·(1+r)**(1/d-1).
//
// The powers of 1+r are polynomials, so the roots need no table, division or square root.
// An estimate is guessed from the encoding of x, may be improved, and may be shortened so that y**d is exact.

// An inverseRoot is such an estimate, for a positive x that is not [rootUnusual].
type inverseRoot struct {
	x, y   Float
	degree int
	lo, hi float64 // bound r
}

// The first guesses divide the logarithm that the encoding approximates by -d. They subtract
// a bias from it that centres the range of r on zero, or makes it narrowest.

// guessOrigin returns the guess for a zero encoding, in units of the exponent field.
//
// An encoding, read as an integer, approximates a logarithm. So a guess is the origin less the encoding of x over d.
// The bias moves the range of r, to centre it on zero or to make it narrowest.
func guessOrigin(w Width, degree int, bias float64) float64 {
	return float64(w.MaxExp())*(1+1/float64(degree)) - bias
}

func guessInverseSqrt(x Float) inverseRoot {
	origin := uint64(guessOrigin(x.Width, 2, 0.0681) * Pow2(x.Width.FractionBits()))
	return inverseRoot{x, FromBits(ISub(origin, Shr(Bits(x), 1))), 2, -0.0683, 0.0683}
}

// guessInverseCbrt divides the leading bits of the encoding by 3 as a float, since vectors have no integer division.
// For float32 it keeps 8 bits, so that y³ is exact, and r is centred. For float64 an improvement follows, and r is narrowest.
func guessInverseCbrt(x Float) inverseRoot {
	w := x.Width
	kept, bias := ByWidth(w, 7, 20), ByWidth(w, 0.0677, 0.225)
	dropped, toWhole := w.FractionBits()-kept, 1.5*Pow2(w.FractionBits())
	third := FMA(ToFloat(Shr(Bits(x), dropped)), -1.0/3, toWhole+math.Round(guessOrigin(w, 3, bias)*Pow2(kept)))
	return inverseRoot{x, FromBits(Shl(Bits(third), dropped)), 3, ByWidth(w, -0.106, -0.3376), ByWidth(w, 0.115, -0.2147)}
}

// yPower returns y**n.
func (e inverseRoot) yPower(n int) Float {
	if n == 1 {
		return e.y
	}
	return Mul(e.yPower(n-1), e.y)
}

// improved multiplies y by a fit of (1+r)**(-1/d). The caller states the radius that this brings |r|
// within, which is d times the fit's relative error, and a margin for rounding.
func (e inverseRoot) improved(terms int, radius float64) inverseRoot {
	p := polynomial(Mul(Mul(e.x, e.y), e.yPower(e.degree-1)), fit.Minimax{
		Of: fmt.Sprintf("pow(x, -1/%d)", e.degree), Weight: fmt.Sprintf("pow(x, 1/%d)", e.degree),
		Lo: 1 + e.lo, Hi: 1 + e.hi, Terms: terms,
	})
	return inverseRoot{e.x, Mul(e.y, p), e.degree, -radius, radius}
}

// shortened cuts y to so few bits that y**n is exact. That lowers y, and so widens the range of r downward.
func (e inverseRoot) shortened(n int) inverseRoot {
	w := e.x.Width
	kept := (w.FractionBits()+1)/n - 1
	y := FromBits(And(Bits(e.y), -1<<(w.FractionBits()-kept)))
	return inverseRoot{e.x, y, e.degree, e.lo - float64(e.degree)*Pow2(-kept), e.hi}
}

// residual returns r, with one rounding if y**d is exact.
func (e inverseRoot) residual() Float { return FMA(e.x, e.yPower(e.degree), -1) }

// slope returns ((1+r)**(-n/d) - 1)/r.
func (e inverseRoot) slope(r Float, n, terms int) Float {
	of := fmt.Sprintf("(pow(1+x, -%d/%d)-1)/x", n, e.degree)
	return polynomial(r, fit.Minimax{Of: of, Weight: "x", Lo: e.lo, Hi: e.hi, Terms: terms})
}

// corrected returns v·(1+r)**(-1/d).
func (e inverseRoot) corrected(v, r Float, terms int) Float {
	return FMA(Mul(v, r), e.slope(r, 1, terms), v)
}

// rootUnusual reports whether x is not a positive number whose reciprocal is well inside the normal range.
func rootUnusual(x Float) Mask {
	limit := Pow2(x.Width.MaxExp() - x.Width.FractionBits() - 4)
	return Outside(x, 1/limit, limit)
}

// rootAnywhere extends root, which gives x**(1/n) for the usual x, to all x. The size of n is 2 or 3.
// A tiny or huge x is scaled by a power of two whose root is exact.
func rootAnywhere(x Float, n int, root func(Float) Float) Float {
	degree := max(n, -n)
	a := x // negative only outside the domain
	if degree%2 == 1 {
		a = Abs(x)
	}
	unusual, regular := rootUnusual(a), Less(0, a).And(Less(a, Inf))
	extreme := unusual.And(regular)
	// towardOne returns 2**k for a small x, and 2**-k for a large one.
	towardOne := func(k int) Float { return Select(Less(a, 1), Pow2(k), Pow2(-k)) }
	shift := int(x.Width)

	y := root(Rare(unusual, Rare(extreme, Mul(x, towardOne(degree*shift)), x.Const(1)), x))

	edge := x
	if n < 0 {
		edge = Copysign(Select(Equal(x, 0), Inf, 0), x)
	}
	edge = Select(GreaterEq(a, 0), edge, NaN)
	return Rare(unusual, Rare(extreme, Mul(y, towardOne(-shift*degree/n)), edge), y)
}
