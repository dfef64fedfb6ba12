package examples

import (
	"math"

	"github.com/devmath-go/devmath/expr"
)

// EarthRadius is the mean radius in kilometres.
const EarthRadius = 6371.0088

// GreatCircle gives the distance km from (lat1, lon1) to (lat2, lon2), in degrees, on a sphere. The error is under
// 2e-11 km everywhere. The result is NaN if a coordinate is NaN or infinite, or a latitude lies beyond a pole.
//
// For the angle θ between the points, the haversine formula gives sin²(θ/2). From that alone, an angle
// near 180° would have half its digits, so the same formula for the opposite point gives cos²(θ/2).
var GreatCircle = expr.MustCompile(func(f *expr.Formula) {
	φ1, λ1 := expr.Input[float64](f, "lat1"), expr.Input[float64](f, "lon1")
	φ2, λ2 := expr.Input[float64](f, "lat2"), expr.Input[float64](f, "lon2")
	square := func(x expr.Value) expr.Value { return expr.Mul(x, x) }
	haversine := func(degrees expr.Value) expr.Value { return square(expr.SinPi(expr.Div(degrees, 360))) }

	east := expr.Sub(expr.Remainder(λ2, 360), expr.Remainder(λ1, 360))
	sin, cos := expr.SincosPi(expr.Div(east, 360))
	parallels := expr.Mul(expr.CosPi(expr.Div(φ1, 180)), expr.CosPi(expr.Div(φ2, 180)))
	near := expr.FMA(parallels, square(sin), haversine(expr.Sub(φ2, φ1)))
	far := expr.FMA(parallels, square(cos), haversine(expr.Add(φ2, φ1)))
	km := expr.Mul(2*EarthRadius, expr.Atan2(expr.Sqrt(near), expr.Sqrt(far)))

	onEarth := expr.And(expr.LessEq(expr.Abs(φ1), 90), expr.LessEq(expr.Abs(φ2), 90))
	f.Output("km", expr.Select(onEarth, km, math.NaN()))
})
