package examples

import . "github.com/devmath-go/devmath/expr"

// EarthRadius is the mean radius in kilometres.
const EarthRadius = 6371.0088

// GreatCircle gives the distance km from (lat1, lon1) to (lat2, lon2), in degrees, by the haversine formula.
var GreatCircle = MustCompile(func(f *Formula) {
	φ1, λ1 := Input[float64](f, "lat1"), Input[float64](f, "lon1")
	φ2, λ2 := Input[float64](f, "lat2"), Input[float64](f, "lon2")
	cos := func(degrees Value) Value { return CosPi(Mul(degrees, 1.0/180)) }
	haversine := func(degrees Value) Value {
		s := SinPi(Mul(degrees, 1.0/360))
		return Mul(s, s)
	}
	h := FMA(Mul(cos(φ1), cos(φ2)), haversine(Sub(λ2, λ1)), haversine(Sub(φ2, φ1)))
	f.Output("km", Mul(2*EarthRadius, Asin(Sqrt(Saturate(h)))))
})
