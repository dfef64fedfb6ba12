package examples

import (
	"math"

	"github.com/devmath-go/devmath/expr"
)

// BlackScholes prices European options. From the spot price S, the strike K and the years to
// expiry T, with the interest rate r and the volatility sigma as parameters, it gives call and put:
//
//	call = S·Φ(d₁) - K·exp(-rT)·Φ(d₂)
//	put  = K·exp(-rT)·Φ(-d₂) - S·Φ(-d₁)
//	d₁, d₂ = (log(S/K) + rT) / (σ√T) ± σ√T/2
//
// At expiry they are the payoffs, and neither is ever negative. The error of each is about 2⁻⁵²·(1 + d² + |rT|)
// of its two terms, so even a tiny price has most of its digits, until Φ underflows.
//
// Both are NaN unless all inputs are finite, none but r is negative, and K·exp(-rT) is finite.
var BlackScholes = expr.MustCompile(func(f *expr.Formula) {
	S, K, T := expr.Input[float64](f, "S"), expr.Input[float64](f, "K"), expr.Input[float64](f, "T")
	r, σ := expr.Parameter[float64](f, "r"), expr.Parameter[float64](f, "sigma")
	Φ := expr.NormCDF

	presentK := expr.Mul(K, expr.Exp(expr.Neg(expr.Mul(r, T))))
	// Abs turns -0 into 0. A spread that overflowed would make Inf/Inf, and any huge one gives the same prices.
	spread := expr.Fmin(expr.Abs(expr.Mul(σ, expr.Sqrt(T))), math.MaxFloat64)
	// Each selection gives the limit of a 0/0: where S = K = 0, and at the money with no time or volatility left.
	moneyness := expr.Add(expr.Log(expr.Select(expr.Equal(S, K), 1, expr.Abs(expr.Div(S, K)))), expr.Mul(r, T))
	middle := expr.Select(expr.Equal(moneyness, 0), 0, expr.Div(moneyness, spread))
	d1, d2 := expr.Add(middle, expr.Mul(spread, 0.5)), expr.Sub(middle, expr.Mul(spread, 0.5))

	valid := expr.IsFinite(r)
	for _, x := range []expr.Value{S, K, T, σ, presentK} {
		valid = expr.And(valid, expr.And(expr.IsFinite(x), expr.GreaterEq(x, 0)))
	}
	// Dim is the difference, or 0 where rounding would make that negative.
	// The put has terms of its own: from the call, by parity, a small one would be all rounding error.
	f.Output("call", expr.Select(valid, expr.Dim(expr.Mul(S, Φ(d1)), expr.Mul(presentK, Φ(d2))), math.NaN()))
	f.Output("put", expr.Select(valid, expr.Dim(expr.Mul(presentK, Φ(expr.Neg(d2))), expr.Mul(S, Φ(expr.Neg(d1)))), math.NaN()))
})
