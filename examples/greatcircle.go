package examples

import (
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/math"
)

// EarthRadius is the mean radius in kilometres.
const EarthRadius = 6371.0088

// GreatCircle gives the distance km from (lat1, lon1) to (lat2, lon2), in degrees, on a sphere. The error is under
// 2e-11 km everywhere. The result is NaN if a coordinate is NaN or infinite, or a latitude lies beyond a pole.
var GreatCircle = expr.MustCompile(func(f *expr.Formula) {
	φ1, λ1 := expr.Input[float64](f, "lat1"), expr.Input[float64](f, "lon1")
	φ2, λ2 := expr.Input[float64](f, "lat2"), expr.Input[float64](f, "lon2")
	f.Output("km", greatCircleStep(φ1, λ1, φ2, λ2))
})

// For the angle θ between the points, the haversine formula gives sin²(θ/2). From that alone, an angle
// near 180° would have half its digits, so the same formula for the opposite point gives cos²(θ/2).
//
//devmath:kernel
func greatCircle(φ1, λ1, φ2, λ2 float64) (km float64) {
	east := math.Remainder(λ2, 360) - math.Remainder(λ1, 360)
	sin, cos := generic.SincosPi(east / 360)
	parallels := generic.CosPi(φ1/180) * generic.CosPi(φ2/180)
	near := math.FMA(parallels, sin*sin, haversine(φ2-φ1))
	far := math.FMA(parallels, cos*cos, haversine(φ2+φ1))
	km = 2 * EarthRadius * math.Atan2(math.Sqrt(near), math.Sqrt(far))
	if math.Abs(φ1) <= 90 && math.Abs(φ2) <= 90 {
		return km
	}
	return math.NaN()
}

func haversine(degrees float64) float64 {
	sin := generic.SinPi(degrees / 360)
	return sin * sin
}
