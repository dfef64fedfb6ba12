//go:build mpfr

package mpfr

// hypergeometric returns 1 + t(1) + t(2) + …, where t(k) = t(k-1)·z·p/q and p, q = ratio(k).
// It stops at the first term that is too small to matter.
func hypergeometric(z Real, ratio func(k float64) (p, q float64)) Real {
	sum, term := z.Const(1), z.Const(1)
	for k := 1.0; term.Regular() && term.Exponent() > sum.Exponent()-z.Precision(); k++ {
		p, q := ratio(k)
		term = term.Mul(z).Mul(z.Const(p)).Div(z.Const(q))
		sum = sum.Add(term)
	}
	return sum
}
