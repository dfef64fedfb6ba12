package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

// expTableBits is how many bits after the point the exponentials take from a table.
const expTableBits = 4

// expTerms is how many terms of the series, after the constant, that table leaves to a polynomial.
func expTerms(w Width) int { return ByWidth(w, 3, 6) }

// A radix is the base b of an exponential and a logarithm.
type radix struct {
	exp, log string  // their names in formulas
	log2     float64 // of b
}

var (
	base2  = radix{"exp2", "log2", 1}
	baseE  = radix{"exp", "log", math.Log2E}
	base10 = radix{"exp10", "log10", math.Ln10 / math.Ln2}
)

// An expMethod computes 2**frac(n) · b**r, where n has tableBits bits after the point.
type expMethod struct {
	tableBits func(Width) int
	fraction  func(b radix, n Step, r Float) Float
}

var accurateExp = expMethod{func(Width) int { return expTableBits }, radix.fraction}

// narrowExp is as accurate as an exponential must be, and no more. Its float32 tables fit one AVX2 register.
func narrowExp(w Width) expMethod {
	return ByWidth(w, expMethod{func(Width) int { return 3 }, radix.centredFraction}, accurateExp)
}

// exponential takes x = n·log_b(2) + r, with n a multiple of the table's step, so that
//
//	b**x = 2**floor(n) · 2**frac(n) · (1 + r·q(r)).
func (b radix) exponential(x Float, method expMethod) Float {
	w := x.Width
	unusual := Beyond(x, math.Floor(float64(-w.MinExp())/b.log2))
	limit := math.Ceil(expLimit(w) / b.log2)
	a := Rare(unusual, Clamp(x, -limit, limit), x)

	n := Nearest(a, b.log2, method.tableBits(w))
	y := method.fraction(b, n, b.remainder(a, n))

	return Rare(unusual, Select(IsNaN(x), NaN, scaleAnywhere(y, n)), n.Scale(y))
}

// remainder returns r = x - n·log_b(2).
func (b radix) remainder(x Float, n Step) Float {
	if b == base2 {
		return Sub(x, n.Value)
	}
	logOfTwo := fit.Parts(x.Width, b.log+"(2)", 2)
	return FMA(n.Value, -logOfTwo[1], FMA(n.Value, -logOfTwo[0], x))
}

// expRadius bounds the remainder of a step with so many bits after the point.
func (b radix) expRadius(bits int) float64 { return 1.002 * Pow2(-bits-1) / b.log2 }

// expSlope returns (b**r - 1)/r, for the remainder r of n.
func (b radix) expSlope(n Step, r Float, terms int) Float {
	radius := b.expRadius(n.Bits)
	return polynomial(r, fit.Minimax{Of: "(" + b.exp + "(x)-1)/x", Weight: "x", Lo: -radius, Hi: radius, Terms: terms})
}

// fraction returns 2**frac(n) · b**r.
func (b radix) fraction(n Step, r Float) Float {
	return expFraction(n, r, b.expSlope(n, r, expTerms(r.Width)))
}

// centredFraction is [radix.fraction] with a constant term, which cuts the error of the polynomial by a quarter.
// It is free, as the table of errors holds it.
func (b radix) centredFraction(n Step, r Float) Float {
	w, entries, radius := r.Width, 1<<n.Bits, b.expRadius(n.Bits)
	c := fit.Minimax{Of: b.exp + "(x)-1", Weight: "1", Lo: -radius, Hi: radius, Terms: 1 + expTerms(w)}.Coefficients(w)
	t, _ := tabledPower(n, 1)
	constant := Lookup(fit.Table(w, fmt.Sprintf("%s+(%x)", powerError(entries), c[0]), entries), n.Index)
	return FMA(t, FMA(r, evaluate(r, c[1:]), constant), t)
}

// powerError is the formula of the relative error in entry j of a table of powers.
func powerError(entries int) string {
	return fmt.Sprintf("exp2(j/%d)/stored(exp2(j/%[1]d))-1", entries)
}

// tabledPower returns t and ε with factor·2**frac(n) = t·(1+ε). The factor is a power of two.
func tabledPower(n Step, factor float64) (t, relativeError Float) {
	w, entries := n.Value.Width, 1<<n.Bits
	return Lookup(fit.Table(w, fmt.Sprintf("%v*exp2(j/%d)", factor, entries), entries), n.Index),
		Lookup(fit.Table(w, powerError(entries), entries), n.Index)
}

// expFraction returns 2**frac(n) · (1 + r·q), where frac(n) = n - floor(n).
// The table's rounding error is folded into the second factor.
func expFraction(n Step, r, q Float) Float {
	t, relativeError := tabledPower(n, 1)
	return FMA(t, FMA(r, q, relativeError), t)
}

// expLimit is a magnitude beyond which every exponential is zero or infinite.
func expLimit(w Width) float64 { return ByWidth(w, 160.0, 1100) }

// scaleAnywhere returns y·2**floor(n), for y below 2, where the result may overflow or underflow.
// A result that is sure to be zero is made from zero, as underflow is slow on Intel's cores.
func scaleAnywhere(y Float, n Step) Float {
	w := y.Width
	return Scale(Select(Less(n.Value, w.MinExp()-w.FractionBits()-2), 0, y), n.Value)
}
