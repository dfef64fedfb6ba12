package ported

import (
	"errors"
	"math"
	"slices"
	"unsafe"

	"github.com/devmath-go/devmath/examples"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/num"
)

// width is the length of a token's vector, and eps what a norm adds to its variance.
const width, eps = 1024, 1e-5

func rmsNorm(n int) Example {
	x, weight, got, want := normals(1, n, 1), normals(2, width, 1), make([]float32, n), make([]float32, n)
	args := []expr.Arg{expr.Slice("x", x), expr.Slice("weight", weight), expr.Scalar("eps", eps), expr.Slice("y", got)}
	return Example{"RMSNorm", examples.RMSNorm, args, func() {
		for r := range n / width {
			x, y, squares := row(x, r, width), row(want, r, width), float32(0)
			for _, v := range x {
				squares += v * v
			}
			scale := 1 / sqrt32(squares/width+eps)
			for j, v := range x {
				y[j] = v * scale * weight[j]
			}
		}
	}, agreeing(got, want, 1e-5)}
}

func layerNorm(n int) Example {
	x, weight, bias := normals(1, n, 1), normals(2, width, 1), normals(3, width, 1)
	got, want := make([]float32, n), make([]float32, n)
	args := []expr.Arg{expr.Slice("x", x), expr.Slice("weight", weight), expr.Slice("bias", bias), expr.Scalar("eps", eps), expr.Slice("y", got)}
	return Example{"LayerNorm", examples.LayerNorm, args, func() {
		for r := range n / width {
			x, y := row(x, r, width), row(want, r, width)
			var mean, squares float32
			for _, v := range x {
				mean += v
			}
			mean /= width
			for _, v := range x {
				squares += (v - mean) * (v - mean)
			}
			scale := 1 / sqrt32(squares/width+eps)
			for j, v := range x {
				y[j] = (v-mean)*scale*weight[j] + bias[j]
			}
		}
	}, agreeing(got, want, 1e-5)}
}

// A head has so many pairs.
const pairs, ropeBase = 64, 1e4

// rope returns the settings of either layout, and a loop that turns pair i of a head: its elements i·step and i·step + apart.
func rope(x []float32, step, apart int) (settings []expr.Arg, loop func()) {
	positions, frequencies := make([]int32, len(x)/pairs/2), make([]float64, pairs)
	for i := range positions {
		positions[i] = int32(1000 + i)
	}
	for i := range frequencies {
		frequencies[i] = math.Pow(ropeBase, -float64(i)/pairs)
	}
	return []expr.Arg{expr.Slice("position", positions), expr.Scalar("base", ropeBase), expr.RowLength(pairs)}, func() {
		for r, position := range positions {
			head := row(x, r, 2*pairs)
			for i, frequency := range frequencies {
				s, c := math.Sincos(float64(position) * frequency)
				sin, cos, a, b := float32(s), float32(c), head[i*step], head[i*step+apart]
				head[i*step], head[i*step+apart] = a*cos-b*sin, b*cos+a*sin
			}
		}
	}
}

func ropeInterleaved(n int) Example {
	got, want := normals(1, n, 1), normals(1, n, 1)
	args, loop := rope(want, 2, 1)
	z := unsafe.Slice((*complex64)(unsafe.Pointer(&got[0])), n/2)
	return Example{"RoPEInterleaved", examples.RoPEInterleaved, append(args, expr.Slice("x", z), expr.Slice("y", z)), loop, agreeing(got, want, 1e-5)}
}

func ropeHalves(n int) Example {
	got, want := normals(1, n, 1), normals(1, n, 1)
	args, loop := rope(want, 1, pairs)
	args = append(args, expr.Matrix("x1", got, 2*pairs), expr.Matrix("x2", got[pairs:], 2*pairs),
		expr.Matrix("y1", got, 2*pairs), expr.Matrix("y2", got[pairs:], 2*pairs))
	return Example{"RoPEHalves", examples.RoPEHalves, args, loop, agreeing(got, want, 1e-5)}
}

func largest(x []float32) float32 {
	top := x[0]
	for _, v := range x {
		if v > top {
			top = v
		}
	}
	return top
}

// causalSoftmax is on a square, of which the loop computes only the half that is visible.
func causalSoftmax(n int) Example {
	const tokens = 128
	x, got, want, positions := normals(1, n, 3), make([]float32, n), make([]float32, n), make([]int32, n/tokens)
	for i := range positions {
		positions[i] = int32(i % tokens)
	}
	args := []expr.Arg{expr.Slice("x", x), expr.Slice("position", positions), expr.Slice("y", got)}
	return Example{"CausalSoftmax", examples.CausalSoftmax, args, func() {
		for r, position := range positions {
			x, y := row(x, r, tokens)[:position+1], row(want, r, tokens)
			top, total := largest(x), float32(0)
			for j, v := range x {
				y[j] = exp32(v - top)
				total += y[j]
			}
			scale := 1 / total
			for j := range x {
				y[j] *= scale
			}
			clear(y[len(x):])
		}
	}, agreeing(got, want, 1e-5)}
}

func crossEntropy(n int) Example {
	const classes = 4096
	logits, labels := normals(1, n, 3), make([]int32, n/classes)
	for i := range labels {
		labels[i] = int32(i * 997 % classes)
	}
	got, want := make([]float32, len(labels)), make([]float32, len(labels))
	args := []expr.Arg{expr.Slice("logits", logits), expr.Slice("label", labels), expr.Slice("loss", got)}
	return Example{"CrossEntropy", examples.CrossEntropy, args, func() {
		for r, label := range labels {
			x := row(logits, r, classes)
			top, total := largest(x), float32(0)
			for _, v := range x {
				total += exp32(v - top)
			}
			want[r] = top - x[label] + float32(math.Log(float64(total)))
		}
	}, agreeing(got, want, 1e-5)}
}

// block is how many values share a scale.
const block = 32

func peakOf(x []float32) float32 {
	var peak uint32
	for _, v := range x {
		peak = max(peak, math.Float32bits(v)&^(1<<31))
	}
	return math.Float32frombits(peak)
}

func quantizeInt8(n int) Example {
	x, scales, got, want := normals(1, n, 1), make([]float32, n/block), make([]int8, n), make([]int8, n)
	args := []expr.Arg{expr.Slice("x", x), expr.Slice("scale", slices.Clone(scales)), expr.Slice("q", got)}
	return Example{"QuantizeInt8", examples.QuantizeInt8, args, func() {
		for r := range scales {
			x, q := row(x, r, block), row(want, r, block)
			scales[r] = peakOf(x) / 127
			reciprocal := 1 / scales[r]
			for j, v := range x {
				q[j] = int8(math.RoundToEven(float64(v * reciprocal)))
			}
		}
	}, agreeing(got, want, 1e-3)}
}

// toE4M3 rounds a value that is in range.
func toE4M3(x float32) uint8 {
	bits := math.Float32bits(x)
	sign, magnitude := uint8(bits>>24)&0x80, bits&^(1<<31)
	if magnitude < math.Float32bits(num.SmallestNormalFloat8E4M3) {
		return sign | uint8(math.RoundToEven(float64(math.Float32frombits(magnitude))*512))
	}
	return sign | uint8((magnitude+0x7FFFF+magnitude>>20&1)>>20-(127-7)<<3)
}

func quantizeFloat8(n int) Example {
	x, scales, got, want := normals(1, n, 1), make([]float32, n/block), make([]num.Float8E4M3, n), make([]uint8, n)
	args := []expr.Arg{expr.Slice("x", x), expr.Slice("scale", slices.Clone(scales)), expr.Slice("q", got)}
	return Example{"QuantizeFloat8", examples.QuantizeFloat8, args, func() {
		for r := range scales {
			x, q := row(x, r, block), row(want, r, block)
			scales[r] = peakOf(x) / num.MaxFloat8E4M3
			reciprocal := 1 / scales[r]
			for j, v := range x {
				q[j] = toE4M3(v * reciprocal)
			}
		}
	}, agreeing(num.Float8E4M3Bits(got), want, 1e-3)}
}

// dropout has another generator in its loop, so only the sorted results are alike.
func dropout(n int) Example {
	const p = 0.1
	x, got, want, r := normals(1, n, 1), make([]float32, n), make([]float32, n), seeded(1)
	args := []expr.Arg{expr.Slice("x", x), expr.Scalar("p", p), expr.Scalar("seed", 1), expr.Scalar("offset", 0), expr.Slice("y", got)}
	return Example{"Dropout", examples.Dropout, args, func() {
		for i, v := range x {
			if r.Float32() < p {
				want[i] = 0
			} else {
				want[i] = v * (1 / (1 - p))
			}
		}
	}, func() error {
		slices.Sort(got)
		slices.Sort(want)
		return agreeing(got, want, 4/math.Sqrt(float64(n)))()
	}}
}

func adam(n int) Example {
	const β1, β2, rate, eps, t = 0.9, 0.999, 1e-3, 1e-8, 1
	g, got, w := normals(1, n, 1), normals(2, n, 0.01), normals(2, n, 0.01)
	m, v, ownM, ownV := make([]float32, n), make([]float32, n), make([]float32, n), make([]float32, n)
	args := []expr.Arg{
		expr.Slice("w", got), expr.Slice("g", g), expr.Slice("m", ownM), expr.Slice("v", ownV),
		expr.Slice("newW", got), expr.Slice("newM", ownM), expr.Slice("newV", ownV),
		expr.Scalar("beta1", β1), expr.Scalar("beta2", β2), expr.Scalar("t", t), expr.Scalar("rate", rate), expr.Scalar("eps", eps),
	}
	return Example{"Adam", examples.Adam, args, func() {
		stride, correction := float32(rate/(1-math.Pow(β1, t))), float32(1/(1-math.Pow(β2, t)))
		for i, g := range g {
			m[i] = β1*m[i] + (1-β1)*g
			v[i] = β2*v[i] + (1-β2)*g*g
			w[i] -= stride * m[i] / (sqrt32(v[i]*correction) + eps)
		}
	}, agreeing(got, w, 1e-5)}
}

func cosineSearch(n int) Example {
	const dimensions = 512
	vectors, query := normals(1, n, 1), normals(2, dimensions, 1)
	got, want, best, wantBest := make([]float32, n/dimensions), make([]float32, n/dimensions), []int64{0}, []int64{0}
	args := []expr.Arg{expr.Slice("vectors", vectors), expr.Slice("query", query), expr.Slice("score", got), expr.Slice("best", best)}
	return Example{"CosineSearch", examples.CosineSearch, args, func() {
		var qq float32
		for _, q := range query {
			qq += q * q
		}
		for r := range want {
			var xq, xx float32
			for j, x := range row(vectors, r, len(query)) {
				xq, xx = xq+x*query[j], xx+x*x
			}
			if want[r] = xq / sqrt32(xx*qq); want[r] > want[wantBest[0]] {
				wantBest[0] = int64(r)
			}
		}
	}, func() error { return errors.Join(agreeing(got, want, 1e-5)(), agreeing(best, wantBest, 0)()) }}
}
