package ported

import (
	"math"

	"github.com/devmath-go/devmath/examples"
	"github.com/devmath-go/devmath/expr"
)

// side returns that of a square of n elements.
func side(n int) int { return int(math.Sqrt(float64(n))) }

// nBody counts each pair of bodies as an element.
func nBody(n int) Example {
	const softening = 0.01
	bodies := side(n)
	x, y, z, mass := normals(1, bodies, 1), normals(2, bodies, 1), normals(3, bodies, 1), normals(4, bodies, 1)
	for i := range mass {
		mass[i] *= mass[i]
	}
	got, want := make([]float32, 3*bodies), make([]float32, 3*bodies)
	args := []expr.Arg{
		expr.Slice("x", x), expr.Slice("y", y), expr.Slice("z", z), expr.Slice("sx", x), expr.Slice("sy", y), expr.Slice("sz", z),
		expr.Slice("mass", mass), expr.Scalar("softening", softening),
		expr.Slice("ax", row(got, 0, bodies)), expr.Slice("ay", row(got, 1, bodies)), expr.Slice("az", row(got, 2, bodies)),
	}
	return Example{"NBody", examples.NBody, args, func() {
		for i := range x {
			var ax, ay, az float32
			for j, m := range mass {
				dx, dy, dz := x[j]-x[i], y[j]-y[i], z[j]-z[i]
				square := dx*dx + dy*dy + dz*dz + softening*softening
				pull := m / (square * sqrt32(square))
				ax, ay, az = ax+pull*dx, ay+pull*dy, az+pull*dz
			}
			want[i], want[bodies+i], want[2*bodies+i] = ax, ay, az
		}
	}, agreeing(got, want, 1e-5)}
}

// mandelbrot takes a square image of the whole set.
func mandelbrot(n int) Example {
	const limit, left, top = 256, -2, 1.25
	width := side(n)
	got, want, step := make([]int32, n), make([]int32, n), 2.5/float32(width)
	args := []expr.Arg{
		expr.Slice("count", got), expr.RowLength(width),
		expr.Scalar("left", left), expr.Scalar("top", top), expr.Scalar("step", step), expr.Scalar("limit", limit),
	}
	return Example{"Mandelbrot", examples.Mandelbrot, args, func() {
		for i := range want {
			cx, cy := left+float32(i%width)*step, top-float32(i/width)*step
			x, y, count := cx, cy, int32(0)
			for ; count < limit && x*x+y*y <= 4; count++ {
				x, y = x*x-y*y+cx, 2*x*y+cy
			}
			want[i] = count
		}
	}, agreeing(got, want, 0.03)}
}

// monteCarlo counts each path as an element. Its loop has another generator, so the prices agree only within their errors.
func monteCarlo(n int) Example {
	const S, K, T, rate, σ = 42.0, 40.0, 0.5, 0.1, 0.2
	got, want, r := []float64{0}, []float64{0}, seeded(1)
	args := []expr.Arg{
		expr.Slice("S", []float64{S}), expr.Slice("K", []float64{K}), expr.Slice("T", []float64{T}), expr.Slice("call", got),
		expr.Scalar("r", rate), expr.Scalar("sigma", σ), expr.Scalar("seed", 1), expr.RowLength(n),
	}
	return Example{"MonteCarlo", examples.MonteCarlo, args, func() {
		drift, spread, total := (rate-σ*σ/2)*T, σ*math.Sqrt(T), 0.0
		for range n {
			total += max(S*math.Exp(drift+spread*r.NormFloat64())-K, 0)
		}
		want[0] = total / float64(n) * math.Exp(-rate*T)
	}, agreeing(got, want, 6/math.Sqrt(float64(n)))}
}
