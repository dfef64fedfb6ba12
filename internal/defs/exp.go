package defs

import (
	"fmt"
	"math"

	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Exp() *Function {
	return define(Function{
		Name: "Exp", Family: CoreFamily, Device: "exp", Doc: "e**x, the base-e exponential of x",
		Body: unary(baseE.exponential), MaxULP: 1, Monotonic: Rising, Exact: "exp(x)",
		Tolerant: bodies(unary(baseE.tolerantExponential)),
		Special:  []string{"Exp(±0) = 1", "Exp(+Inf) = +Inf", "Exp(-Inf) = 0", "Exp(NaN) = NaN"},
	})
}

func (Catalog) Exp2() *Function {
	return define(Function{
		Name: "Exp2", Family: CoreFamily, Device: "exp2", Doc: "2**x, the base-2 exponential of x",
		Body: unary(base2.exponential), MaxULP: 1, KeepsExact: true, Monotonic: Rising, Exact: "exp2(x)",
		Tolerant: bodies(unary(base2.tolerantExponential)),
		Special:  []string{"Exp2(±0) = 1", "Exp2(+Inf) = +Inf", "Exp2(-Inf) = 0", "Exp2(NaN) = NaN"},
	})
}

func (Catalog) Exp10() *Function {
	return define(Function{
		Name: "Exp10", Family: ElementaryFamily, Device: "exp10", Doc: "10**x, the base-10 exponential of x",
		Body: unary(base10.exponential), MaxULP: 1, KeepsExact: true, Monotonic: Rising, Exact: "exp10(x)",
		Tolerant: bodies(unary(base10.tolerantExponential)),
		Special:  []string{"Exp10(±0) = 1", "Exp10(+Inf) = +Inf", "Exp10(-Inf) = 0", "Exp10(NaN) = NaN"},
	})
}

// exponential returns b**x. It rounds x·log2(b) to n = k + j/N, with whole k and 0 ≤ j < N, so that
//
//	x    = n·log_b(2) + r,            |r| ≤ log_b(2)/(2N),
//	b**x = 2**k · 2**(j/N) · b**r.
//
// A table gives 2**(j/N) = t·(1+ε), where t is a float and ε its rounding error.
// A polynomial gives b**r = 1 + r·q(r). Without the tiny product of ε and r·q, that makes
//
//	b**x = 2**k · (t + t·(r·q(r) + ε)).
//
// The bracket is below 1/22, so its own roundings hardly count. N is 16 for float64. For float32
// it is 8, so that a table fits in one AVX2 register.
//
// Error budget of Exp, Exp2 and Exp10, in ULP:
//
//	                                            float32  float64
//	the fit of q                                   0.32     0.07
//	leaving out ε·r·q                              0.03     0.02
//	rounding r                                     0.04     0.02
//	evaluating the bracket                         0.07     0.04
//	the last rounding                              0.50     0.50
//	total                                          0.96     0.65
//	subnormal result: half the total, plus 0.5     0.98     0.83
func (b radix) exponential(x Float) Float {
	a, unusual := b.clampExpArgument(x)
	y, n := b.unscaled(a)
	return scaleExpResult(x, y, n, unusual)
}

// unscaled returns n, and y = t + t·(r·q(r) + ε).
func (b radix) unscaled(x Float) (y Float, n Step) {
	n = Nearest(x, b.log2, ByWidth(x.Width, 3, expTableBits))
	r := b.remainder(x, n)
	if x.Width == W32 {
		return b.centredFraction(n, r), n
	}
	return b.fraction(n, r), n
}

// A radix is the base b of an exponential and a logarithm.
type radix struct {
	exp, log string  // their names in the formulas of recipes
	log2     float64 // of b
}

var (
	base2  = radix{"exp2", "log2", 1}
	baseE  = radix{"exp", "log", math.Log2E}
	base10 = radix{"exp10", "log10", math.Ln10 / math.Ln2}
)

// expTableBits is log2 N. The other functions that take an exponential use it in both widths.
const expTableBits = 4

// expTerms is the number of terms of q.
func expTerms(w Width) int { return ByWidth(w, 3, 6) }

// expLimit is a magnitude of x beyond which 2**x is sure to round to zero or infinity.
func expLimit(w Width) float64 { return ByWidth(w, 160.0, 1100) }

// clampExpArgument finds the unusual lanes, where b**x may be NaN or outside the normal range.
// There it limits x, which leaves a zero or infinite result as it is, but keeps n small.
func (b radix) clampExpArgument(x Float) (a Float, unusual Mask) {
	unusual = Beyond(x, b.largestUsual(x.Width))
	limit := math.Ceil(expLimit(x.Width) / b.log2)
	return Rare(unusual, Clamp(x, -limit, limit), x), unusual
}

// largestUsual is a magnitude of x below which b**x is normal.
func (b radix) largestUsual(w Width) float64 { return math.Floor(float64(-w.MinExp()) / b.log2) }

// remainder returns r = x - n·log_b(2). The constant has two words, as the first product cancels most of x.
func (b radix) remainder(x Float, n Step) Float {
	if b == base2 {
		return Sub(x, n.Value)
	}
	logOfTwo := fit.Parts(x.Width, b.log+"(2)", 2)
	return FMA(n.Value, -logOfTwo[1], FMA(n.Value, -logOfTwo[0], x))
}

// expRadius bounds |r| for N = 2**bits. The margin of 0.2% allows for n being chosen with a rounded log2(b).
func (b radix) expRadius(bits int) float64 { return 1.002 * Pow2(-bits-1) / b.log2 }

// fraction returns 2**(j/N) · b**r.
func (b radix) fraction(n Step, r Float) Float { return expFraction(n, r, b.expSlope(n, r)) }

// expSlope returns q(r) = (b**r - 1)/r.
func (b radix) expSlope(n Step, r Float) Float { return b.expSlopeOf(expTerms(r.Width), n, r) }

// expSlopeOf is [radix.expSlope] with so many terms.
func (b radix) expSlopeOf(terms int, n Step, r Float) Float {
	return polynomial(r, b.expSlopeFit(terms, n))
}

func (b radix) expSlopeFit(terms int, n Step) fit.Minimax {
	radius := b.expRadius(n.Bits)
	return fit.Minimax{Of: "(" + b.exp + "(x)-1)/x", Weight: "x", Lo: -radius, Hi: radius, Terms: terms}
}

// expFraction returns t + t·(r·q + ε).
func expFraction(n Step, r, q Float) Float {
	t, epsilon := tabledPower(n, 1)
	return FMA(t, FMA(r, q, epsilon), t)
}

// centredFraction is [radix.fraction] for the short table, whose wider r needs a better fit. It takes
// b**r = 1 + c + r·q(r). The constant c cuts the error of the fit by a quarter, and costs
// nothing, as it is added into the table of ε.
//
// Just below x = 0, a step of r can be a smaller share of r than a rounding of q is of q, so that r·q goes back.
// The bases 2 and 10 therefore add their linear term apart. For base e, q is just under 1, where its roundings
// are least. A step could go back only at the very top of a binade, and with this radius none does.
func (b radix) centredFraction(n Step, r Float) Float {
	w, entries := r.Width, 1<<n.Bits
	radius := 1.001 * Pow2(-n.Bits-1) / b.log2
	fitted := fit.Minimax{Of: b.exp + "(x)-1", Weight: "1", Lo: -radius, Hi: radius, Terms: 1 + expTerms(w)}.Coefficients(w)
	c, q := fitted[0], fitted[1:]
	t, _ := tabledPower(n, 1)
	epsilonPlusC := Lookup(fit.Table(w, fmt.Sprintf("%s+(%x)", powerError(entries), c), entries), n.Index)
	if b == baseE {
		return FMA(t, FMA(r, evaluate(r, q), epsilonPlusC), t)
	}
	return FMA(t, FMA(r, q[0], FMA(Mul(r, r), evaluate(r, q[1:]), epsilonPlusC)), t)
}

// tabledPower returns t and ε with factor·2**(j/N) = t·(1+ε). The factor is a power of two.
func tabledPower(n Step, factor float64) (t, epsilon Float) {
	w, entries := n.Value.Width, 1<<n.Bits
	return Lookup(fit.Table(w, fmt.Sprintf("%v*exp2(j/%d)", factor, entries), entries), n.Index),
		Lookup(fit.Table(w, powerError(entries), entries), n.Index)
}

// powerError is the formula of ε, for a table of so many entries.
func powerError(entries int) string {
	return fmt.Sprintf("exp2(j/%d)/stored(exp2(j/%[1]d))-1", entries)
}

// scaleExpResult returns y·2**k, or NaN where x is. In the usual lanes it only adds k to the exponent.
func scaleExpResult(x, y Float, n Step, unusual Mask) Float {
	return Rare(unusual, Select(IsNaN(x), NaN, scaleAnywhere(y, n)), n.Scale(y))
}

// scaleAnywhere returns y·2**k, for y below 2, where the result may overflow or underflow.
// A result that is sure to be zero is made from zero, as underflow is slow on Intel's cores.
func scaleAnywhere(y Float, n Step) Float {
	w := y.Width
	return Scale(Select(Less(n.Value, w.MinExp()-w.FractionBits()-2), 0, y), n.Value)
}

// largeExponent reports whether x is NaN, or e**x/2 or e**-x/2 may lie outside the normal range.
func largeExponent(x Float) Mask { return Beyond(x, ByWidth(x.Width, 86.0, 707)) }
