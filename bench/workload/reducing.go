package workload

import (
	"math"

	"github.com/devmath-go/devmath/internal/ir"
)

// reducing returns the workloads that reduce a whole slice, and then those that reduce rows.
func reducing() []*Workload {
	return []*Workload{
		squaredError(), entropy(),
		distance().OnRows(2), normalize().OnRows(3), distance().OnRows(8), rmsNorm().OnRows(12), softmax().OnRows(16),
		layerNorm().OnRows(64), logSumExp().OnRows(100), layerNorm().OnRows(768), cosine().OnRows(768),
		softmaxBF16().OnRows(1024), rmsNormBF16().OnRows(4096),
	}
}

// Folds returns the plain reductions of a slice as workloads, for a GPU. They have no Go loops.
func Folds() []*Workload {
	return []*Workload{
		define[float32]("Sum", ir.Float32, "x := input(0, 1)\ntotal = sum(x)", nil),
		define[float32]("Dot", ir.Float32, "x, y := input(0, 1)\ntotal = sum(x * y)", nil),
		define[float32]("MaxOf", ir.Float32, "x := input(0, 1)\ntop = largest(x)", nil),
	}
}

func squaredError() *Workload {
	return define("SquaredError", ir.Float32, `
		x, target := input(-1, 1)
		d := x - target
		loss = sum(d * d)`,
		func(a [][]float32, _ int) {
			target, loss := a[1], float32(0)
			for i, x := range a[0] {
				d := x - target[i]
				loss += d * d
			}
			a[2][0] = loss
		})
}

func entropy() *Workload {
	return define("Entropy", ir.Float64, `
		p := input(1e-6, 1)
		nats = -sum(p * log(p))`,
		func(a [][]float64, _ int) {
			nats := 0.0
			for _, p := range a[0] {
				nats -= p * math.Log(p)
			}
			a[1][0] = nats
		})
}

// row returns row r of a matrix.
func row[T any](matrix []T, r, columns int) []T { return matrix[r*columns:][:columns] }

func distance() *Workload {
	return define("Distance", ir.Float32, `
		x, y := input(-1, 1)
		d := x - y
		squared = sum(d * d)`,
		func(a [][]float32, columns int) {
			squared := a[2]
			for r := range squared {
				y, sum := row(a[1], r, columns), float32(0)
				for j, x := range row(a[0], r, columns) {
					d := x - y[j]
					sum += d * d
				}
				squared[r] = sum
			}
		})
}

func cosine() *Workload {
	return define("Cosine", ir.Float32, `
		x, y := input(-0.5, 1)
		similarity = sum(x*y) * rsqrt(sum(x*x)*sum(y*y))`,
		func(a [][]float32, columns int) {
			similarity := a[2]
			for r := range similarity {
				var xy, xx, yy float32
				y := row(a[1], r, columns)
				for j, x := range row(a[0], r, columns) {
					xy, xx, yy = xy+x*y[j], xx+x*x, yy+y[j]*y[j]
				}
				similarity[r] = xy / sqrt32(xx*yy)
			}
		})
}

func sumOfSquares(x []float32) (sum float32) {
	for _, v := range x {
		sum += v * v
	}
	return sum
}

func normalize() *Workload {
	return define("Normalize", ir.Float32, `
		x := input(-1, 1)
		y = x * rsqrt(sum(x*x))`,
		func(a [][]float32, columns int) {
			for r := range len(a[0]) / columns {
				x, y := row(a[0], r, columns), row(a[1], r, columns)
				scale := 1 / sqrt32(sumOfSquares(x))
				for j := range x {
					y[j] = x[j] * scale
				}
			}
		})
}

const rmsNormText = `
	x := input(-3, 3)
	weight := column(0.5, 1.5)
	y = x * rsqrt(mean(x*x) + 1e-5) * weight`

func rmsNorm() *Workload {
	return define("RMSNorm", ir.Float32, rmsNormText, func(a [][]float32, columns int) {
		weight := a[1]
		for r := range len(a[0]) / columns {
			x, y := row(a[0], r, columns), row(a[2], r, columns)
			scale := 1 / sqrt32(sumOfSquares(x)/float32(columns)+1e-5)
			for j := range x {
				y[j] = x[j] * scale * weight[j]
			}
		}
	})
}

func rmsNormBF16() *Workload {
	return define("RMSNormBF16", ir.BFloat16, rmsNormText, func(a [][]uint16, columns int) {
		weight := a[1]
		for r := range len(a[0]) / columns {
			x, y, sum := row(a[0], r, columns), row(a[2], r, columns), float32(0)
			for _, bits := range x {
				sum += widen(bits) * widen(bits)
			}
			scale := 1 / sqrt32(sum/float32(columns)+1e-5)
			for j := range x {
				y[j] = narrow(widen(x[j]) * scale * widen(weight[j]))
			}
		}
	})
}

func layerNorm() *Workload {
	return define("LayerNorm", ir.Float32, `
		x := input(-3, 3)
		weight, bias := column(0.5, 1.5)
		d := x - mean(x)
		y = d*rsqrt(mean(d*d) + 1e-5)*weight + bias`,
		func(a [][]float32, columns int) {
			weight, bias := a[1], a[2]
			for r := range len(a[0]) / columns {
				x, y := row(a[0], r, columns), row(a[3], r, columns)
				var mean, squares float32
				for _, v := range x {
					mean += v
				}
				mean /= float32(columns)
				for _, v := range x {
					squares += (v - mean) * (v - mean)
				}
				scale := 1 / sqrt32(squares/float32(columns)+1e-5)
				for j, v := range x {
					y[j] = (v-mean)*scale*weight[j] + bias[j]
				}
			}
		})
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

func logSumExp() *Workload {
	return define("LogSumExp", ir.Float32, `
		x := input(-10, 10)
		top := largest(x)
		y = top + log(sum(exp(x - top)))`,
		func(a [][]float32, columns int) {
			y := a[1]
			for r := range y {
				x := row(a[0], r, columns)
				top, sum := largest(x), float32(0)
				for _, v := range x {
					sum += exp32(v - top)
				}
				y[r] = top + log32(sum)
			}
		})
}

const softmaxText = `
	x := input(-10, 10)
	e := exp(x - largest(x))
	y = e * (1 / sum(e))`

func softmaxOfRow(y, x []float32) {
	top, sum := largest(x), float32(0)
	for j, v := range x {
		y[j] = exp32(v - top)
		sum += y[j]
	}
	scale := 1 / sum
	for j := range y {
		y[j] *= scale
	}
}

func softmax() *Workload {
	w := define("Softmax", ir.Float32, softmaxText, func(a [][]float32, columns int) {
		for r := range len(a[0]) / columns {
			softmaxOfRow(row(a[1], r, columns), row(a[0], r, columns))
		}
	})
	w.Maskable = true
	return w
}

func softmaxBF16() *Workload {
	w := define("SoftmaxBF16", ir.BFloat16, softmaxText, func(a [][]uint16, columns int) {
		wide := make([]float32, columns)
		for r := range len(a[0]) / columns {
			for j, bits := range row(a[0], r, columns) {
				wide[j] = widen(bits)
			}
			softmaxOfRow(wide, wide)
			y := row(a[1], r, columns)
			for j, v := range wide {
				y[j] = narrow(v)
			}
		}
	})
	w.Maskable = true
	return w
}
