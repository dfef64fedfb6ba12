package examples

import (
	"math"

	. "github.com/devmath-go/devmath/expr"
)

// EarthRadius is the mean radius in kilometres.
const EarthRadius = 6371.0088

// GreatCircle gives the distance km from (lat1, lon1) to (lat2, lon2), in degrees, on a sphere. The error is under
// 2e-11 km everywhere. The result is NaN if a coordinate is NaN or infinite, or a latitude lies beyond a pole.
//
// For the angle θ between the points, the haversine formula gives sin²(θ/2). From that alone, an angle
// near 180° would have half its digits, so the same formula for the opposite point gives cos²(θ/2).
var GreatCircle = MustCompile(func(f *Formula) {
	φ1, λ1 := Input[float64](f, "lat1"), Input[float64](f, "lon1")
	φ2, λ2 := Input[float64](f, "lat2"), Input[float64](f, "lon2")
	square := func(x Value) Value { return Mul(x, x) }
	haversine := func(degrees Value) Value { return square(SinPi(Div(degrees, 360))) }

	east := Sub(Remainder(λ2, 360), Remainder(λ1, 360))
	sin, cos := SincosPi(Div(east, 360))
	parallels := Mul(CosPi(Div(φ1, 180)), CosPi(Div(φ2, 180)))
	near := FMA(parallels, square(sin), haversine(Sub(φ2, φ1)))
	far := FMA(parallels, square(cos), haversine(Add(φ2, φ1)))
	km := Mul(2*EarthRadius, Atan2(Sqrt(near), Sqrt(far)))

	onEarth := And(LessEq(Abs(φ1), 90), LessEq(Abs(φ2), 90))
	f.Output("km", Select(onEarth, km, math.NaN()))
})
