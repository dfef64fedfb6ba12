//go:build mpfr

package mpfr

// j0zero(guess), and so on, is the zero of that function to which Newton's method leads from the guess.
func init() {
	for _, name := range []string{"j0", "j1", "y0", "y1"} {
		composites[name+"zero"] = func(a []Real) Real { return zeroOf(func(x Real) Real { return x.Apply(name) }, a[0]) }
	}
	composites["lgammazero"] = func(a []Real) Real { return zeroOf(lgamma, a[0]) }
}

// zeroOf takes the slope from a difference, which has half the precision. That is enough to double the bits at each step.
func zeroOf(f func(Real) Real, x Real) Real {
	const rounds = 16
	h := x.Const(1).Scale(-x.Precision() / 2)
	for range rounds {
		y := f(x)
		x = x.Sub(y.Mul(h).Div(f(x.Add(h)).Sub(y)))
	}
	return x
}
