package examples_test

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/examples"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/num"
)

var (
	inf, nan     = math.Inf(1), math.NaN()
	negativeZero = math.Copysign(0, -1)
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func pick(r *rand.Rand, from ...float64) float64 { return from[r.IntN(len(from))] }

// magnitude draws a number between two powers of ten, each order as likely as another.
func magnitude(r *rand.Rand, lo, hi float64) float64 { return math.Pow(10, lo+(hi-lo)*r.Float64()) }

func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

// ulps returns how many units in the last place of a BFloat16 lie between got and want.
func ulps(got, want float64) float64 {
	if same(got, want) {
		return 0
	}
	_, exponent := math.Frexp(max(math.Abs(want), num.SmallestNormalBFloat16))
	return math.Abs(got-want) / math.Ldexp(num.EpsilonBFloat16, exponent-1)
}

// For BFloat16, Go's float64 functions have 45 bits to spare.
func TestGELUOnEveryInput(t *testing.T) {
	var all []float64
	for bits := range 1 << 16 {
		all = append(all, num.BFloat16FromBits(uint16(bits)).Float64())
	}
	for i, got := range inPlace(examples.GELU, len(all), slices.Clone(all)...) {
		x := all[i]
		want := x * math.Erfc(-x/math.Sqrt2) / 2
		if x == -inf {
			want = negativeZero
		}
		if !(ulps(got, want) <= 0.501) || !math.IsNaN(x) && math.Signbit(got) != math.Signbit(want) {
			t.Fatalf("GELU(%v) = %v, want %v", x, got, want)
		}
	}
}

func TestSoftmax(t *testing.T) {
	r := seeded()
	for range 2000 {
		scale := pick(r, 1, 10, 100, magnitude(r, -40, 37))
		row := make([]float64, int(magnitude(r, 0, 3.5)))
		for i := range row {
			row[i] = num.NewBFloat16(scale * r.NormFloat64()).Float64()
			if i > 0 && r.IntN(8) == 0 {
				row[i] = -inf
			}
		}
		largest, total := slices.Max(row), 0.0
		for _, x := range row {
			total += math.Exp(x - largest)
		}
		for i, got := range inPlace(examples.Softmax, len(row), slices.Clone(row)...) {
			if want := math.Exp(row[i]-largest) / total; !(ulps(got, want) <= 0.51) {
				t.Fatalf("%v in a row of %d up to %v gives %v, want %v", row[i], len(row), largest, got, want)
			}
		}
	}
}

func TestSoftmaxAtTheEdges(t *testing.T) {
	const huge = num.MaxBFloat16
	for _, c := range []struct{ x, want []float64 }{
		{[]float64{-inf, -inf, -inf}, []float64{0, 0, 0}},
		{[]float64{-inf, -huge, -huge}, []float64{0, 0.5, 0.5}},
		{[]float64{-huge, huge, 0}, []float64{0, 1, 0}},
		{[]float64{inf, huge, -inf, inf}, []float64{0.5, 0, 0, 0.5}},
		{[]float64{1, nan, -inf}, []float64{nan, nan, nan}},
		{[]float64{nan, nan}, []float64{nan, nan}},
	} {
		if got := inPlace(examples.Softmax, len(c.x), slices.Clone(c.x)...); !slices.EqualFunc(got, c.want, same) {
			t.Errorf("%v gives %v, want %v", c.x, got, c.want)
		}
	}
}

func run(t *testing.T, p *expr.Program, args ...expr.Arg) {
	if err := p.Run(context.Background(), args...); err != nil {
		t.Fatal(err)
	}
}

func one(name string, x float64) expr.Arg { return expr.Slice(name, []float64{x}) }

type place struct{ lat, lon float64 }

func distance(t *testing.T, p, q place) float64 {
	km := make([]float64, 1)
	run(t, examples.GreatCircle, one("lat1", p.lat), one("lon1", p.lon), one("lat2", q.lat), one("lon2", q.lon), expr.Slice("km", km))
	return km[0]
}

// distanceError compares a distance with the angle between two unit vectors, whose cosine is their dot product.
func distanceError(km float64, p, q place) float64 {
	const a = arithmetic(256)
	vector := func(p place) [3]*big.Float {
		lat, lon := a.div(a.mul(a.of(p.lat), pi), a.of(180)), a.div(a.mul(a.of(math.Mod(p.lon, 360)), pi), a.of(180))
		return [3]*big.Float{a.mul(a.cos(lat), a.cos(lon)), a.mul(a.cos(lat), a.sin(lon)), a.sin(lat)}
	}
	u, v, cos := vector(p), vector(q), a.of(0)
	for i := range u {
		cos.Add(cos, a.mul(u[i], v[i]))
	}
	sin := a.sub(a.of(1), a.mul(cos, cos))
	sin = a.sqrt(sin.Abs(sin))
	angle := a.div(a.of(km), a.of(examples.EarthRadius))
	sinOfError := a.sub(a.mul(a.sin(angle), cos), a.mul(a.cos(angle), sin))
	cosOfError := a.add(a.mul(a.cos(angle), cos), a.mul(a.sin(angle), sin))
	return examples.EarthRadius * math.Abs(math.Atan2(rounded(sinOfError), rounded(cosOfError)))
}

func TestGreatCircle(t *testing.T) {
	r := seeded()
	little := func() float64 { return pick(r, 0, -1, 1) * magnitude(r, -15, 0) }
	anywhere := func() place {
		return place{pick(r, 180*r.Float64()-90, 180*r.Float64()-90, 90, -90, 0), pick(r, 720*r.Float64()-360, 180, -180, magnitude(r, 0, 308))}
	}
	nudged := func(p place) place { return place{max(-90, min(p.lat+little(), 90)), p.lon + little()} }
	for range 600 {
		p := nudged(anywhere())
		for _, q := range []place{nudged(anywhere()), nudged(p), nudged(place{-p.lat, p.lon + 180})} {
			if km := distance(t, p, q); !(km >= 0) || distanceError(km, p, q) > 2e-11 {
				t.Fatalf("from %v to %v is %v km, which is off by %v", p, q, km, distanceError(km, p, q))
			}
		}
	}
	for _, nowhere := range []place{{nan, 0}, {0, nan}, {inf, 0}, {0, -inf}, {90.5, 0}, {-120, 10}} {
		if there, back := distance(t, place{1, 2}, nowhere), distance(t, nowhere, place{1, 2}); !math.IsNaN(there) || !math.IsNaN(back) {
			t.Errorf("to %v is %v km, and back %v, want NaN", nowhere, there, back)
		}
	}
}

type option struct{ S, K, T, r, σ float64 }

func (o option) prices(t *testing.T) (call, put float64) {
	both := make([]float64, 2)
	run(t, examples.BlackScholes, one("S", o.S), one("K", o.K), one("T", o.T), expr.Scalar("r", o.r), expr.Scalar("sigma", o.σ),
		expr.Slice("call", both[:1]), expr.Slice("put", both[1:]))
	return both[0], both[1]
}

// truePrice returns that of the call if side is 1 and of the put if it is -1, and the error that the example may have.
func (o option) truePrice(side float64) (price, bound float64) {
	const a = arithmetic(256)
	interest, spread := a.mul(a.of(o.r), a.of(o.T)), a.mul(a.of(o.σ), a.sqrt(a.of(o.T)))
	presentK := a.div(a.of(o.K), a.exp(interest))
	d1 := a.add(a.div(a.add(a.sub(a.log(o.S), a.log(o.K)), interest), spread), a.mul(spread, a.of(0.5)))
	d2 := a.sub(d1, spread)
	stock, cash := a.mul(a.of(o.S), normCDF(a.mul(a.of(side), d1))), a.mul(presentK, normCDF(a.mul(a.of(side), d2)))

	// Φ magnifies an error in its argument only in its lower tail.
	tail := max(-40, min(side*rounded(d1), side*rounded(d2), 0))
	underflow := 0x1p-1020 * (1 + o.S + rounded(presentK))
	return side * rounded(a.sub(stock, cash)), 0x1p-51*(1+tail*tail+math.Abs(o.r*o.T))*rounded(a.add(stock, cash)) + underflow
}

func TestBlackScholes(t *testing.T) {
	options := []option{{100, 34, 1.0 / 12, 0.05, 0.2}, {34, 100, 1.0 / 12, 0.05, 0.2}, {1e200, 1e-200, 100, 0, 10}}
	r := seeded()
	for range 600 {
		S := pick(r, magnitude(r, 0, 3), magnitude(r, -150, 150))
		options = append(options, option{
			S: S, K: S * pick(r, 1, 1+magnitude(r, -16, 0), magnitude(r, -1, 1), magnitude(r, -1, 1), magnitude(r, -100, 100)),
			T: pick(r, magnitude(r, -3, 2), magnitude(r, -30, 2)),
			r: pick(r, 0, 1, -1) * magnitude(r, -4, 0), σ: pick(r, magnitude(r, -2, 0), magnitude(r, -10, 2)),
		})
	}
	for _, o := range options {
		call, put := o.prices(t)
		for side, got := range map[float64]float64{1: call, -1: put} {
			if want, bound := o.truePrice(side); got < 0 || !(math.Abs(got-want) <= bound) {
				t.Errorf("%+v gives %v on side %v, want %v ± %.1g", o, got, side, want, bound)
			}
		}
	}
}

func TestBlackScholesAtTheEdges(t *testing.T) {
	for _, c := range []struct {
		option
		call, put float64
	}{
		{option{100, 100, 0, 0.05, 0.2}, 0, 0},
		{option{110, 100, 0, 0.05, 0.2}, 10, 0},
		{option{90, 100, 0, 0.05, 0.2}, 0, 10},
		{option{90, 100, negativeZero, 0.05, 0.2}, 0, 10},
		{option{100, 100, 1, 0, 0}, 0, 0},
		{option{110, 100, 1, 0, 0}, 10, 0},
		{option{0, 100, 1, 0, 0.2}, 0, 100},
		{option{100, 0, 1, 0.05, 0.2}, 100, 0},
		{option{100, negativeZero, 1, 0.05, 0.2}, 100, 0},
		{option{0, 0, 1, 0.05, 0.2}, 0, 0},
		{option{100, 90, 1, 0, 1e200}, 100, 90},
		{option{100, 90, 1e300, 0, 1e200}, 100, 90},
		{option{0, 90, 1e300, 0, 1e200}, 0, 90},
		{option{100, 90, 1e300, 1e300, 0.2}, 100, 0},
		{option{-100, -90, 1, 0.05, 0.2}, nan, nan},
		{option{100, 90, -1, 0.05, 0.2}, nan, nan},
		{option{100, 90, 1, 0.05, -0.2}, nan, nan},
		{option{inf, 90, 1, 0.05, 0.2}, nan, nan},
		{option{100, nan, 1, 0.05, 0.2}, nan, nan},
		{option{100, 90, 0, nan, 0.2}, nan, nan},
		{option{100, 90, 1000, -1, 0.2}, nan, nan},
	} {
		if call, put := c.prices(t); !same(call, c.call) || !same(put, c.put) {
			t.Errorf("%+v gives %v and %v, want %v and %v", c.option, call, put, c.call, c.put)
		}
	}
}
