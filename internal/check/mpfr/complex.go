//go:build mpfr

package mpfr

import (
	"math"
	"slices"
)

// A Complex is a pair of parts. In a formula it stands for two expressions.
type Complex struct{ re, im Real }

// complexFunctions are MPC's functions, with a c before their names, and an identity for each that can be slow.
//
// MPC raises its precision until it can round both parts, which takes up to minutes if a part is
// tiny or huge. There the identity serves. Each is free of cancellation, and MPFR's exponents
// have no limit that matters, so it loses only a few of the working bits.
var complexFunctions = map[string]func(z Complex) Complex{
	"csqrt": csqrt, "cexp": cexp, "clog": clog,
	"csinh": csinh, "ccosh": ccosh, "ctanh": ctanh, "casinh": rotated(casin), "cacosh": cacosh, "catanh": catanh,
	"csin": rotated(csinh), "ctan": rotated(ctanh), "casin": casin, "cacos": cacos, "catan": rotated(catanh),
	"ccos": func(z Complex) Complex { return ccosh(Complex{z.im.neg(), z.re}) },
}

// complexOperations are the same for two operands. Their identities are accurate relative to the modulus.
var complexOperations = map[string]func(x, y Complex) Complex{
	"cdiv": func(x, y Complex) Complex {
		z, square := x.mul(Complex{y.re, y.im.neg()}), y.re.square().Add(y.im.square())
		return Complex{z.re.Div(square), z.im.Div(square)}
	},
	"cpow": func(x, y Complex) Complex { return cexp(y.mul(clog(x))) },
}

func isComplex(name string) bool {
	return complexFunctions[name] != nil || complexOperations[name] != nil
}

func callComplex(name string, parts []Real) []Real {
	const moderate = 9 // bounds the exponents that MPC gets
	extreme := func(x Real) bool { return x.Regular() && (x.Exponent() < -moderate || x.Exponent() > moderate) }
	infinite := func(x Real) bool { return !x.Regular() && x.Float64() != 0 }
	// MPC 1.3 takes both sides of the cut for the upper one where a power is exact.
	onCut := name == "cpow" && !parts[1].Regular()
	// Its inverse sines and cosines never end where 1 ± z² has no real part.
	endless := math.Abs(parts[0].square().Sub(parts[1].square()).Float64()) == 1 && parts[0].Regular() && parts[1].Regular()
	var z Complex
	switch {
	case !slices.ContainsFunc(parts, extreme) && !onCut && !endless || slices.ContainsFunc(parts, infinite):
		z = callMPC(name[1:], parts)
	case len(parts) == 2:
		z = complexFunctions[name](Complex{parts[0], parts[1]})
	default:
		z = complexOperations[name](Complex{parts[0], parts[1]}, Complex{parts[2], parts[3]})
	}
	return []Real{z.re, z.im}
}

func (x Real) neg() Real    { return x.Apply("neg") }
func (x Real) square() Real { return x.Mul(x) }

// bounded limits an exponent to where its power is far outside every format, but inside MPFR's.
func (x Real) bounded() Real {
	return x.Apply("min", x.Const(1e6)).Apply("max", x.Const(-1e6))
}

func (z Complex) mul(w Complex) Complex {
	return Complex{z.re.Mul(w.re).Sub(z.im.Mul(w.im)), z.re.Mul(w.im).Add(z.im.Mul(w.re))}
}

func rotated(f func(Complex) Complex) func(Complex) Complex {
	return func(z Complex) Complex {
		w := f(Complex{z.im, z.re})
		return Complex{w.im, w.re}
	}
}

// wave returns a(x)·cos y + i·b(x)·sin y.
func (z Complex) wave(a, b string) Complex {
	x := z.re.bounded()
	return Complex{x.Apply(a).Mul(z.im.Apply("cos")), x.Apply(b).Mul(z.im.Apply("sin"))}
}

func cexp(z Complex) Complex  { return z.wave("exp", "exp") }
func csinh(z Complex) Complex { return z.wave("sinh", "cosh") }
func ccosh(z Complex) Complex { return z.wave("cosh", "sinh") }

func ctanh(z Complex) Complex {
	x := z.re.bounded()
	sinh, cos := x.Apply("sinh"), z.im.Apply("cos")
	divisor := sinh.square().Add(cos.square())
	return Complex{sinh.Mul(x.Apply("cosh")).Div(divisor), z.im.Apply("sin").Mul(cos).Div(divisor)}
}

func csqrt(z Complex) Complex {
	large := z.re.Apply("hypot", z.im).Add(z.re.Apply("abs")).Scale(-1).Apply("sqrt")
	small := large
	if large.Regular() {
		small = z.im.Apply("abs").Div(large).Scale(-1)
	}
	if math.Signbit(z.re.Float64()) {
		large, small = small, large
	}
	return Complex{large, small.Apply("copysign", z.im)}
}

// normLessOne returns |z|² - 1. The squares of floats are exact, and so is the first difference if the sum cancels.
func (z Complex) normLessOne() Real {
	a, b := z.re.square(), z.im.square()
	return a.Apply("max", b).Sub(a.Const(1)).Add(a.Apply("min", b))
}

func clog(z Complex) Complex {
	log := z.re.Apply("hypot", z.im).Apply("log")
	if math.Abs(log.Float64()) < 1 {
		log = z.normLessOne().Apply("log1p").Scale(-1)
	}
	return Complex{log, z.im.Apply("atan2", z.re)}
}

func catanh(z Complex) Complex {
	x := z.re.Apply("abs")
	re := x.Scale(2).Div(x.Sub(x.Const(1)).square().Add(z.im.square())).Apply("log1p").Scale(-2)
	return Complex{re.Apply("copysign", z.re), z.im.Scale(1).Apply("atan2", x.Const(0).Sub(z.normLessOne())).Scale(-1)}
}

// The other inverses are Kahan's formulas in √(1-z) and √(1+z), in which the terms of each sum have one sign.
func (z Complex) roots() (minus, plus Complex) {
	one := z.re.Const(1)
	return csqrt(Complex{one.Sub(z.re), z.im.neg()}), csqrt(Complex{one.Add(z.re), z.im})
}

func casin(z Complex) Complex {
	minus, plus := z.roots()
	return Complex{z.re.Apply("atan2", minus.mul(plus).re), Complex{minus.re, minus.im.neg()}.mul(plus).im.Apply("asinh")}
}

func cacos(z Complex) Complex {
	minus, plus := z.roots()
	return Complex{minus.re.Apply("atan2", plus.re).Scale(1), casin(z).im.neg()}
}

func cacosh(z Complex) Complex {
	w := cacos(z)
	return Complex{w.im.Apply("abs"), w.re.Apply("copysign", z.im)}
}
