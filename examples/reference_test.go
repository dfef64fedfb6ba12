package examples_test

import (
	"math"
	"math/big"
)

// An arithmetic computes with so many bits, by series that share nothing with the library.
type arithmetic uint

func (a arithmetic) of(x float64) *big.Float        { return new(big.Float).SetPrec(uint(a)).SetFloat64(x) }
func (a arithmetic) add(x, y *big.Float) *big.Float { return a.of(0).Add(x, y) }
func (a arithmetic) sub(x, y *big.Float) *big.Float { return a.of(0).Sub(x, y) }
func (a arithmetic) mul(x, y *big.Float) *big.Float { return a.of(0).Mul(x, y) }
func (a arithmetic) div(x, y *big.Float) *big.Float { return a.of(0).Quo(x, y) }
func (a arithmetic) sqrt(x *big.Float) *big.Float   { return a.of(0).Sqrt(x) }

func rounded(x *big.Float) float64 {
	y, _ := x.Float64()
	return y
}

// series sums terms of which number n is the one before, times x, over divisor(n).
func (a arithmetic) series(first, x *big.Float, divisor func(n float64) float64) *big.Float {
	sum, term := a.of(0).Set(first), a.of(0).Set(first)
	for n := 1.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-int(a); n++ {
		sum.Add(sum, term.Quo(term.Mul(term, x), big.NewFloat(divisor(n))))
	}
	return sum
}

func (a arithmetic) exp(x *big.Float) *big.Float {
	const halvings = 24
	y := a.series(a.of(1), a.of(0).SetMantExp(x, -halvings), func(n float64) float64 { return n })
	for range halvings {
		y.Mul(y, y)
	}
	return y
}

// log refines float64's logarithm by Newton's method, to some 200 bits.
func (a arithmetic) log(x float64) *big.Float {
	fraction, exponent := math.Frexp(x)
	y := a.of(math.Log(fraction) + float64(exponent)*math.Ln2)
	for range 3 {
		y = a.add(y, a.sub(a.div(a.of(x), a.exp(y)), a.of(1)))
	}
	return y
}

func (a arithmetic) sin(x *big.Float) *big.Float {
	return a.series(x, a.mul(x, x), func(n float64) float64 { return -2 * n * (2*n + 1) })
}

func (a arithmetic) cos(x *big.Float) *big.Float {
	return a.series(a.of(1), a.mul(x, x), func(n float64) float64 { return -2 * n * (2*n - 1) })
}

// pi is the root of the sine near 3. Each step triples its digits.
var pi = func() *big.Float {
	const a = arithmetic(1500)
	x := a.of(math.Pi)
	for range 4 {
		x = a.add(x, a.sin(x))
	}
	return x
}()

// normCDF is 1/2 + exp(-x²/2)/√(2π) · (x + x³/3 + x⁵/15 + ...), with as many more bits as cancel in that.
func normCDF(x *big.Float) *big.Float {
	const beyondFloat64 = 40
	near := rounded(x)
	if near < -beyondFloat64 {
		return big.NewFloat(0)
	} else if near > beyondFloat64 {
		return big.NewFloat(1)
	}
	a := arithmetic(200 + near*near*math.Log2E/2)
	squared := a.mul(x, x)
	density := a.div(a.exp(a.mul(squared, a.of(-0.5))), a.sqrt(a.add(pi, pi)))
	return a.add(a.of(0.5), a.mul(density, a.series(x, squared, func(n float64) float64 { return 2*n + 1 })))
}
