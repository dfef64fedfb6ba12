package examples

import (
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/math"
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
	call, put := blackScholesStep(S, K, T, r, σ)
	f.Output("call", call)
	f.Output("put", put)
})

//devmath:kernel uniform=r,σ
func blackScholes(S, K, T, r, σ float64) (call, put float64) {
	presentK := K * math.Exp(-(r * T))
	// Abs turns -0 into 0. A spread that overflowed would make Inf/Inf, and any huge one gives the same prices.
	spread := generic.Fmin(math.Abs(σ*math.Sqrt(T)), math.MaxFloat64)

	// Each test gives the limit of a 0/0: where S = K = 0, and at the money with no time or volatility left.
	ratio := math.Abs(S / K)
	if S == K {
		ratio = 1
	}
	middle := math.Log(ratio) + r*T
	if middle != 0 {
		middle /= spread
	}
	d1, d2 := middle+spread*0.5, middle-spread*0.5

	// Dim is the difference, or 0 where rounding would make that negative.
	// The put has terms of its own: from the call, by parity, a small one would be all rounding error.
	call = generic.Dim(S*generic.NormCDF(d1), presentK*generic.NormCDF(d2))
	put = generic.Dim(presentK*generic.NormCDF(-d2), S*generic.NormCDF(-d1))
	if !(generic.IsFinite(r) && isAmount(S) && isAmount(K) && isAmount(T) && isAmount(σ) && isAmount(presentK)) {
		return math.NaN(), math.NaN()
	}
	return call, put
}

func isAmount(x float64) bool { return 0 <= x && x <= math.MaxFloat64 }
