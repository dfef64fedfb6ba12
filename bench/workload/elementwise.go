package workload

import (
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// elementwise returns the workloads that have no reduction.
func elementwise() []*Workload { return slices.Concat(arithmetic(), learning(), science()) }

func arithmetic() []*Workload {
	return []*Workload{
		define("Axpy", ir.Float32, `
			x, y := input(-1, 1)
			alpha := parameter(1.5)
			z = alpha*x + y`,
			func(a [][]float32, _ int) {
				x, y, z := a[0], a[1], a[2]
				for i := range z {
					z[i] = 1.5*x[i] + y[i]
				}
			}),
		define("Arithmetic", ir.Float32, `
			a, b, c, d := input(-1, 1)
			y = 2*a + 3*b*c - d`,
			func(arrays [][]float32, _ int) {
				a, b, c, d, y := arrays[0], arrays[1], arrays[2], arrays[3], arrays[4]
				for i := range y {
					y[i] = 2*a[i] + 3*b[i]*c[i] - d[i]
				}
			}),
		define("Polynomial", ir.Float32, `
			x := input(-1, 1)
			y = 1 + x*(0.9 + x*(0.8 + x*(0.7 + x*(0.6 + x*(0.5 + x*(0.4 + x*0.3))))))`,
			func(a [][]float32, _ int) {
				y := a[1]
				for i, x := range a[0] {
					y[i] = 1 + x*(0.9+x*(0.8+x*(0.7+x*(0.6+x*(0.5+x*(0.4+x*0.3))))))
				}
			}),
		define("Rational", ir.Float64, `
			x := input(-3, 3)
			s := x * x
			y = x * (945 + s*(105 + s)) / (945 + s*(420 + s*15))`,
			func(a [][]float64, _ int) {
				y := a[1]
				for i, x := range a[0] {
					s := x * x
					y[i] = x * (945 + s*(105+s)) / (945 + s*(420+s*15))
				}
			}),
		define("Smoothstep", ir.Float32, `
			x := input(-1, 3)
			t := min(max((x-0.25)*0.8, 0), 1)
			y = t * t * (3 - 2*t)`,
			func(a [][]float32, _ int) {
				y := a[1]
				for i, x := range a[0] {
					t := min(max((x-0.25)*0.8, 0), 1)
					y[i] = t * t * (3 - 2*t)
				}
			}),
	}
}

// learning returns activations, a loss and an optimizer.
func learning() []*Workload {
	return []*Workload{
		define("LeakyReLU", ir.Float32, `
			x := input(-5, 5)
			y = where(x < 0, 0.01*x, x)`,
			func(a [][]float32, _ int) {
				y := a[1]
				for i, x := range a[0] {
					if x < 0 {
						x *= 0.01
					}
					y[i] = x
				}
			}),
		define("Huber", ir.Float32, `
			x, target := input(-2, 2)
			d := abs(x - target)
			loss = where(d < 1, 0.5*d*d, d-0.5)`,
			func(a [][]float32, _ int) {
				x, target, loss := a[0], a[1], a[2]
				for i := range loss {
					if d := abs32(x[i] - target[i]); d < 1 {
						loss[i] = 0.5 * d * d
					} else {
						loss[i] = d - 0.5
					}
				}
			}),
		define("SwiGLU", ir.Float32, `
			x, gate := input(-5, 5)
			y = x / (1 + exp(-x)) * gate`,
			func(a [][]float32, _ int) {
				gate, y := a[1], a[2]
				for i, x := range a[0] {
					y[i] = x / (1 + exp32(-x)) * gate[i]
				}
			}),
		define("Softplus", ir.Float32, `
			x := input(-10, 10)
			y = max(x, 0) + log1p(exp(-abs(x)))`,
			func(a [][]float32, _ int) {
				y := a[1]
				for i, x := range a[0] {
					y[i] = max(x, 0) + float32(math.Log1p(math.Exp(-math.Abs(float64(x)))))
				}
			}),
		define("TanhGELU", ir.Float32, `
			x := input(-5, 5)
			y = 0.5 * x * (1 + tanh(0.7978846*(x + 0.044715*x*x*x)))`,
			func(a [][]float32, _ int) {
				y := a[1]
				for i, x := range a[0] {
					y[i] = 0.5 * x * (1 + float32(math.Tanh(float64(0.7978846*(x+0.044715*x*x*x)))))
				}
			}),
		define("GELU", ir.BFloat16, `
			x := input(-5, 5)
			y = 0.5 * x * (1 + erf(x*0.70710678))`,
			func(a [][]uint16, _ int) {
				y := a[1]
				for i, bits := range a[0] {
					x := widen(bits)
					y[i] = narrow(0.5 * x * (1 + float32(math.Erf(float64(x*0.70710678)))))
				}
			}),
		define("Residual", ir.BFloat16, `
			x, update := input(-2, 2)
			y = x + 0.125*max(update, 0)`,
			func(a [][]uint16, _ int) {
				x, update, y := a[0], a[1], a[2]
				for i := range y {
					y[i] = narrow(widen(x[i]) + 0.125*max(widen(update[i]), 0))
				}
			}),
		define("Adam", ir.Float32, `
			weight, gradient, m := input(-1, 1)
			v := input(0.01, 1)
			rate := parameter(0.01)
			m = 0.9*m + 0.1*gradient
			v = 0.999*v + 0.001*gradient*gradient
			weight = weight - rate*m/(sqrt(v)+1e-8)`,
			func(a [][]float32, _ int) {
				weight, m, v := a[0], a[2], a[3]
				for i, gradient := range a[1] {
					m[i] = 0.9*m[i] + 0.1*gradient
					v[i] = 0.999*v[i] + 0.001*gradient*gradient
					weight[i] -= 0.01 * m[i] / (sqrt32(v[i]) + 1e-8)
				}
			}),
	}
}

func science() []*Workload {
	return []*Workload{
		define("Gravity", ir.Float32, `
			x, y, z := input(-10, 10)
			inverse := rsqrt(x*x + y*y + z*z + 0.01)
			pull := inverse * inverse * inverse
			ax = x * pull
			ay = y * pull
			az = z * pull`,
			func(a [][]float32, _ int) {
				x, y, z, ax, ay, az := a[0], a[1], a[2], a[3], a[4], a[5]
				for i := range x {
					inverse := 1 / sqrt32(x[i]*x[i]+y[i]*y[i]+z[i]*z[i]+0.01)
					pull := inverse * inverse * inverse
					ax[i], ay[i], az[i] = x[i]*pull, y[i]*pull, z[i]*pull
				}
			}),
		define("LennardJones", ir.Float64, `
			r := input(0.9, 3)
			s := 1 / (r * r)
			s3 := s * s * s
			energy = where(r < 2.5, 4*s3*(s3-1), 0)`,
			func(a [][]float64, _ int) {
				energy := a[1]
				for i, r := range a[0] {
					energy[i] = 0
					if r < 2.5 {
						s := 1 / (r * r)
						s3 := s * s * s
						energy[i] = 4 * s3 * (s3 - 1)
					}
				}
			}),
		define("Spring", ir.Float64, `
			x, v := input(-1, 1)
			dt := parameter(0.01)
			v = v - dt*(x + 0.1*x*x*x)
			x = x + dt*v`,
			func(a [][]float64, _ int) {
				x, v := a[0], a[1]
				for i := range x {
					v[i] -= 0.01 * (x[i] + 0.1*x[i]*x[i]*x[i])
					x[i] += 0.01 * v[i]
				}
			}),
		define("DampedWave", ir.Float64, `
			t := input(0, 10)
			y = exp(-0.3*t) * cos(5*t + 0.5)`,
			func(a [][]float64, _ int) {
				y := a[1]
				for i, t := range a[0] {
					y[i] = math.Exp(-0.3*t) * math.Cos(5*t+0.5)
				}
			}),
		define("BoxMuller", ir.Float32, `
			u, v := input(0.001, 0.999)
			z = sqrt(-2*log(u)) * cos(2*pi*v)`,
			func(a [][]float32, _ int) {
				u, v, z := a[0], a[1], a[2]
				for i := range z {
					z[i] = sqrt32(-2*log32(u[i])) * float32(math.Cos(float64(2*math.Pi*v[i])))
				}
			}),
		define("BlackScholes", ir.Float64, `
			S, K := input(50, 150)
			T := input(0.1, 5)
			r := parameter(0.02)
			sigma := parameter(0.3)
			spread := sigma * sqrt(T)
			d1 := (log(S/K) + (r + sigma*sigma/2)*T) / spread
			presentK := K * exp(-r*T)
			call = S*normcdf(d1) - presentK*normcdf(d1-spread)
			put = call - S + presentK`,
			func(a [][]float64, _ int) {
				const r, sigma = 0.02, 0.3
				S, K, T, call, put := a[0], a[1], a[2], a[3], a[4]
				normCDF := func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }
				for i := range S {
					spread := sigma * math.Sqrt(T[i])
					d1 := (math.Log(S[i]/K[i]) + (r+sigma*sigma/2)*T[i]) / spread
					presentK := K[i] * math.Exp(-r*T[i])
					call[i] = S[i]*normCDF(d1) - presentK*normCDF(d1-spread)
					put[i] = call[i] - S[i] + presentK
				}
			}),
		define("GreatCircle", ir.Float64, `
			lat1 := input(-90, 90)
			lon1 := input(-180, 180)
			lat2 := input(-90, 90)
			lon2 := input(-180, 180)
			north := sin((lat2 - lat1) * (pi/360))
			east := sin((lon2 - lon1) * (pi/360))
			h := north*north + cos(lat1*(pi/180))*cos(lat2*(pi/180))*east*east
			km = 2 * 6371.0088 * asin(sqrt(min(h, 1)))`,
			func(a [][]float64, _ int) {
				const radians = math.Pi / 180
				lat1, lon1, lat2, lon2, km := a[0], a[1], a[2], a[3], a[4]
				for i := range km {
					north, east := math.Sin((lat2[i]-lat1[i])*(radians/2)), math.Sin((lon2[i]-lon1[i])*(radians/2))
					h := north*north + math.Cos(lat1[i]*radians)*math.Cos(lat2[i]*radians)*east*east
					km[i] = 2 * 6371.0088 * math.Asin(math.Sqrt(min(h, 1)))
				}
			}),
	}
}
