package examples

import (
	"math"

	. "github.com/devmath-go/devmath/expr"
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
var BlackScholes = MustCompile(func(f *Formula) {
	S, K, T := Input[float64](f, "S"), Input[float64](f, "K"), Input[float64](f, "T")
	r, σ := Parameter[float64](f, "r"), Parameter[float64](f, "sigma")
	Φ := NormCDF

	presentK := Mul(K, Exp(Neg(Mul(r, T))))
	// Abs turns -0 into 0. A spread that overflowed would make Inf/Inf, and any huge one gives the same prices.
	spread := Fmin(Abs(Mul(σ, Sqrt(T))), math.MaxFloat64)
	// Each selection gives the limit of a 0/0: where S = K = 0, and at the money with no time or volatility left.
	moneyness := Add(Log(Select(Equal(S, K), 1, Abs(Div(S, K)))), Mul(r, T))
	middle := Select(Equal(moneyness, 0), 0, Div(moneyness, spread))
	d1, d2 := Add(middle, Mul(spread, 0.5)), Sub(middle, Mul(spread, 0.5))

	valid := IsFinite(r)
	for _, x := range []Value{S, K, T, σ, presentK} {
		valid = And(valid, And(IsFinite(x), GreaterEq(x, 0)))
	}
	// Dim is the difference, or 0 where rounding would make that negative.
	// The put has terms of its own: from the call, by parity, a small one would be all rounding error.
	f.Output("call", Select(valid, Dim(Mul(S, Φ(d1)), Mul(presentK, Φ(d2))), math.NaN()))
	f.Output("put", Select(valid, Dim(Mul(presentK, Φ(Neg(d2))), Mul(S, Φ(Neg(d1)))), math.NaN()))
})
