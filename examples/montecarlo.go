package examples

import (
	"math"

	"github.com/devmath-go/devmath/expr"
)

// MonteCarlo estimates the price of European calls, as the mean of their discounted payoffs over random paths.
// Each option is a row, with the spot price S, the strike K and the years to expiry T. The interest rate r and the
// volatility sigma are parameters, and all are float64. The [expr.RowLength] is the number of paths, which take no memory.
//
// The uint64 seed fixes every bit of the result, on any machine. Its standard error is at most S·√((exp(σ²T) - 1) / paths),
// and the paths are float32, which adds about 2e-7·S. The price is NaN unless all inputs are finite, and none but r is negative.
var MonteCarlo = expr.MustCompile(func(f *expr.Formula) {
	S, K, T := expr.RowInput[float64](f, "S"), expr.RowInput[float64](f, "K"), expr.RowInput[float64](f, "T")
	r, σ := expr.Parameter[float64](f, "r"), expr.Parameter[float64](f, "sigma")

	// A path's price and the strike are discounted to today, and in units of S. So a float32 holds them at any S,
	// and the price is at most exp(z²/2). Beyond a spread of 100, it is 0 for every z that can be drawn.
	spread := expr.To[float32](expr.Min(expr.Mul(σ, expr.Sqrt(T)), 100))
	strike := expr.To[float32](expr.Select(expr.Equal(K, 0), 0, expr.Exp(expr.Sub(expr.Sub(expr.Log(K), expr.Log(S)), expr.Mul(r, T)))))
	z := expr.Normal[float32](expr.Parameter[uint64](f, "seed"), expr.Index[uint64](f))
	price := expr.Exp(expr.Mul(spread, expr.Sub(z, expr.Mul(spread, 0.5))))
	call := expr.Mul(S, expr.To[float64](expr.Mean(expr.Fmax(expr.Sub(price, strike), 0))))

	valid := expr.IsFinite(r)
	for _, x := range []expr.Value{S, K, T, σ} {
		valid = expr.And(valid, expr.And(expr.IsFinite(x), expr.GreaterEq(x, 0)))
	}
	f.Output("call", expr.Select(valid, call, math.NaN()))
})
