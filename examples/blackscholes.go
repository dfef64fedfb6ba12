package examples

import . "github.com/devmath-go/devmath/expr"

// BlackScholes prices European options. From the spot price S, the strike K and the years to
// expiry T, with the interest rate r and the volatility sigma as parameters, it gives call and put.
var BlackScholes = MustCompile(func(f *Formula) {
	S, K, T := Input[float64](f, "S"), Input[float64](f, "K"), Input[float64](f, "T")
	r, σ := Parameter[float64](f, "r"), Parameter[float64](f, "sigma")
	N := NormCDF

	drift := Add(r, Div(Mul(σ, σ), 2))
	d1 := Div(Add(Log(Div(S, K)), Mul(drift, T)), Mul(σ, Sqrt(T)))
	d2 := Sub(d1, Mul(σ, Sqrt(T)))
	presentK := Mul(K, Exp(Mul(Neg(r), T)))

	call := Sub(Mul(S, N(d1)), Mul(presentK, N(d2)))
	f.Output("call", call)
	f.Output("put", Add(Sub(call, S), presentK))
})
