package defs

import (
	"strings"

	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// A method computes a function of a float32 so that it can be rounded correctly, by the strategy of Ziv.
//
//  1. A short evaluation in float64 gives y, with a relative error below 2**-accuracy.
//  2. Rounding changes at boundaries: the float32 values in a directed mode, and the midpoints between them
//     in ToNearestEven. If no boundary is within that error of y, then y rounds as the true value does.
//  3. Otherwise, which at an accuracy of 40 is once in 2**15 inputs, a precise evaluation in two words gives
//     about 65 bits. Its result is rounded to odd, which leaves it on the right side of every boundary.
//
// That this is always enough is no theorem. It is found by trying every input in every mode:
//
//	go run ./internal/check/accuracy rounding
//
// A float64 has room for all results, so overflow and underflow happen only in the last rounding.
//
// Some functions have a quick evaluation too, in two words of float32, of which a vector holds twice as many.
// It comes first in ToNearestEven, and leaves one input in some thousands to the steps above.
type method struct {
	// quick may be nil. It returns the nearest float32 wherever it has no doubt, and must doubt any argument that it cannot take.
	quick func(x Float) (y Float, doubt Mask)

	edges func(x Float) edges

	// short takes a float32, and returns a float64. It is zero only if the true value is, and then has its sign.
	short    func(x Float) Float
	accuracy int

	// precise takes the same float32 and the result of short, and returns a normalized double word.
	precise func(x, y Float) wide

	// nearZero returns the first two terms of the Taylor series at 0, for a float64 x. It is set if the first is 1 or x.
	// That term is a boundary, and for a tiny x the true value lies too near it even for precise.
	nearZero func(x Float) wide
}

// tinyArgument is where nearZero ends. Below it, the later terms add up to less than half a last place of a float32.
const tinyArgument = 0x1p-27

// The edges of a function are the arguments that its evaluations cannot take as they are.
type edges struct {
	// unusual is seldom true. It covers those arguments, and any whose result is subnormal and not next to x.
	unusual Mask
	// argument is x, or else one that the evaluations can take, and whose result rounds alike in every mode.
	argument Float
	// special is where there is none such, as the result is an infinity, a NaN or a limit. There it is value.
	special Mask
	value   Float
}

var singleTypes = &Types{"T", "num.Single", []Elem{Float32}}

// defineCorrect returns the correctly rounded form of a function.
func defineCorrect(plain *Function, m method) *Function {
	f := Function{
		Name: plain.Name + "Rounded", Family: CorrectFamily, T: singleTypes, takesMode: true, Plain: plain, Exact: plain.Exact,
		Doc:  plain.Doc + ", correctly rounded in the given mode",
		Note: "That holds for overflow and subnormal results too, so these bits will never change.",
		Body: func(c *Call) { c.SetFloat("dst", m.rounded(c.Float("x"), c.Mode)) },
		Unrounded: define(Function{
			Name: plain.Name + "Unrounded", Family: InternalFamily, T: singleTypes, compact: true,
			Body: func(c *Call) { c.Output("dst", Float64, m.unrounded(c.Float("x")).Node) },
		}),
	}
	for _, special := range plain.Special {
		f.Special = append(f.Special, strings.Replace(special, plain.Name, f.Name, 1))
	}
	return define(f)
}

// rounded returns the function of x, rounded in a mode.
func (m method) rounded(x Float, mode num.Rounding) Float {
	switch {
	case mode != num.ToNearestEven:
		return Float{Node: convert(m.unrounded(x).Node, Float64, Float32, mode)}
	case m.quick == nil:
		return m.nearest(x)
	}
	// Infinities and NaN often come in numbers, and need no second evaluation.
	y, doubt := m.quick(x)
	e := m.edges(x)
	return Rare(doubt, Rare(doubt.AndNot(e.special), m.nearest(x), Select(e.special, e.value, y)), y)
}

// roundedWithin rounds a, which is within |size|·share of a true value. There is doubt if the two ends of that range round apart.
// The range must also cover the rounding of the low word, which is done once more here.
func (a wide) roundedWithin(size Float, share float64) (y Float, doubt Mask) {
	y = Add(a.hi, FMA(size, share, a.lo))
	return y, Equal(y, Add(a.hi, FMA(size, -share, a.lo))).Not()
}

// A normal float32 has 29 bits fewer than a float64. These are distances in last places of the float64.
const (
	betweenFloats = 1 << 29
	toMidpoint    = betweenFloats / 2
)

// nearest returns the function of x, rounded to nearest.
func (m method) nearest(x Float) Float {
	e := m.edges(x)
	y := m.short(e.argument)

	// A subnormal result has fewer bits, so its midpoints look like floats. Unusual lanes avoid both.
	low := Bits(y).To(W32)
	significant := RareInt(e.unusual, low.Const(toMidpoint-2*m.tolerance()), low.Const(betweenFloats-2*m.tolerance()))
	doubt := AnyBits(IAdd(low, m.tolerance()-toMidpoint), significant).Not()

	result := Rare(doubt, m.precise(e.argument, y).toOdd().To(W32), y.To(W32))
	return Mend(e.unusual, Select(e.special, e.value, result), result)
}

// unrounded returns a float64 that rounds to float32 as the function of x does, in each directed mode.
func (m method) unrounded(x Float) Float {
	e := m.edges(x)
	y := m.short(e.argument)
	doubt := AnyBits(IAdd(Bits(y).To(W32), m.tolerance()), betweenFloats-2*m.tolerance()).Not()

	// Zeros and tiny arguments are always in doubt, and are too common to be left to precise.
	easy, answer := Equal(y, 0), exactly(y)
	if m.nearZero != nil {
		easy, answer = Less(Abs(e.argument), tinyArgument), m.nearZero(e.argument.To(W64))
	}
	result := Rare(doubt, rareWide(doubt.AndNot(easy), m.precise(e.argument, y), answer).toOdd(), y)
	return Mend(e.unusual, Select(e.special, Canonical(e.value.To(W64)), result), result)
}

// tolerance bounds the error of the short evaluation, in its own last places. As it is a power of two, one addition
// and one test of bits tell if y is that near a multiple of a spacing: (y + tolerance) mod spacing < 2·tolerance.
func (m method) tolerance() int { return 1 << (53 - m.accuracy) }

// snapped drops a low word that is no more than the error of a precise evaluation. It is for functions that take
// some floats to floats, as 10**3 = 1000, where that word would move the result in a directed mode.
// No other result of theirs comes so near a float64 that is a boundary.
func (a wide) snapped() wide {
	return wide{a.hi, Select(Less(Abs(a.lo), Mul(Abs(a.hi), 0x1p-63)), 0, a.lo)}
}

// oddSeries returns the nearZero of x + c·x³.
func oddSeries(c float64) func(x Float) wide {
	return func(x Float) wide { return wide{x, Mul(Mul(x, x), Mul(x, c))} }
}

// evenSeries returns the nearZero of 1 + c·x².
func evenSeries(c float64) func(x Float) wide {
	return func(x Float) wide { return wide{x.Const(1), Mul(x, Mul(x, c))} }
}

// limitsAt returns the value of a function at the infinities and NaN.
func limitsAt(x Float, negative, positive float64) Float {
	return Select(IsNaN(x), NaN, Select(Less(x, 0), negative, positive))
}

// levelling returns the edges of an odd function that tends to ±1. From the limit on it is within 2**-25 of that,
// and so rounds alike. Such arguments are common, and take the usual path.
func levelling(x Float, limit float64) edges {
	unusual := Beyond(x, Inf)
	return edges{unusual, Clamp(x, -limit, limit), unusual, limitsAt(x, -1, 1)}
}
