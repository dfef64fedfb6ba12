package ported

import (
	"math"

	"github.com/devmath-go/devmath/expr"
)

// These steps depend on the rows and the columns.

// ofRows returns the example of a reduction of each row.
func ofRows[T float32 | int64](x []float32, columns int, reduce func(expr.Value) expr.Value, loop func(y []T)) Example {
	return step(len(x)/columns, func(f *expr.Formula) expr.Value { return reduce(input(f)) }, loop, expr.Slice("x", x))
}

func columnSum(x []float32, columns int) Example {
	return step(columns, func(f *expr.Formula) expr.Value { return expr.ColumnSum(input(f)) }, func(y []float32) {
		clear(y)
		for r := range len(x) / columns {
			for j, v := range row(x, r, len(y)) {
				y[j] += v
			}
		}
	}, expr.Slice("x", x))
}

// columnSumOfProducts is the gradient of a weight for each column.
func columnSumOfProducts(x []float32, columns int) Example {
	g := normals(2, len(x), 1)
	return step(columns, func(f *expr.Formula) expr.Value {
		return expr.ColumnSum(expr.Mul(input(f), expr.Input[float32](f, "g")))
	}, func(y []float32) {
		clear(y)
		for r := range len(x) / columns {
			g := row(g, r, len(y))
			for j, v := range row(x, r, len(y)) {
				y[j] += v * g[j]
			}
		}
	}, expr.Slice("x", x), expr.Slice("g", g))
}

// spaced returns the rows of x with a gap after each.
func spaced(x []float32, columns int) (matrix []float32, stride int) {
	rows, stride := len(x)/columns, columns+min(columns, 16)
	matrix = make([]float32, rows*stride)
	for r := range rows {
		copy(matrix[r*stride:], row(x, r, columns))
	}
	return matrix, stride
}

func matrix(x []float32, columns int) Example {
	rows := len(x) / columns
	x, stride := spaced(x, columns)
	got, want := make([]float32, len(x)), make([]float32, len(x))
	p := expr.MustCompile(func(f *expr.Formula) { f.Output("y", expr.Add(expr.Mul(input(f), 3), 1)) })
	args := []expr.Arg{expr.Matrix("x", x, stride), expr.Matrix("y", got, stride), expr.RowLength(columns)}
	return Example{Program: p, Args: args, Check: agreeing(got, want, 1e-5), Loop: func() {
		for r := range rows {
			y := want[r*stride:][:columns]
			for j, v := range x[r*stride:][:columns] {
				y[j] = v*3 + 1
			}
		}
	}}
}

func matrixSum(x []float32, columns int) Example {
	matrix, stride := spaced(x, columns)
	return step(len(x)/columns, func(f *expr.Formula) expr.Value { return expr.Sum(input(f)) }, func(y []float32) {
		for r := range y {
			y[r] = sum(matrix[r*stride:][:columns])
		}
	}, expr.Matrix("x", matrix, stride), expr.RowLength(columns))
}

func sum(x []float32) (total float32) {
	for _, v := range x {
		total += v
	}
	return total
}

func index(x []float32, _ int) Example {
	return step(len(x), func(f *expr.Formula) expr.Value { return expr.Mul(input(f), expr.Index[float32](f)) }, func(y []float32) {
		for i, v := range x {
			y[i] = v * float32(i)
		}
	}, expr.Slice("x", x))
}

// rowAndColumn keeps the lower triangle.
func rowAndColumn(x []float32, columns int) Example {
	return step(len(x), func(f *expr.Formula) expr.Value {
		return expr.Select(expr.LessEq(expr.Column[int32](f), expr.Row[int32](f)), input(f), 0)
	}, func(y []float32) {
		for r := range len(x) / columns {
			y := row(y, r, columns)
			for j, v := range row(x, r, columns) {
				if j > r {
					v = 0
				}
				y[j] = v
			}
		}
	}, expr.Slice("x", x), expr.RowLength(columns))
}

func rowSteps(x []float32, columns int) Example {
	logs := normals(2, len(x)/columns, 1)
	return step(len(x), func(f *expr.Formula) expr.Value {
		return expr.Mul(input(f), expr.Exp(expr.RowInput[float32](f, "log")))
	}, func(y []float32) {
		for r, log := range logs {
			y, scale := row(y, r, columns), exp32(log)
			for j, v := range row(x, r, columns) {
				y[j] = v * scale
			}
		}
	}, expr.Slice("x", x), expr.Slice("log", logs))
}

func columnSteps(x []float32, columns int) Example {
	logs, scales := normals(2, columns, 1), make([]float32, columns)
	return step(len(x), func(f *expr.Formula) expr.Value {
		return expr.Mul(input(f), expr.Exp(expr.ColumnInput[float32](f, "log")))
	}, func(y []float32) {
		for j, log := range logs {
			scales[j] = exp32(log)
		}
		for r := range len(x) / columns {
			x, y := row(x, r, len(scales)), row(y, r, len(scales))
			for j, scale := range scales {
				y[j] = x[j] * scale
			}
		}
	}, expr.Slice("x", x), expr.Slice("log", logs))
}

func allPairs(x []float32, columns int) Example {
	a, b := x[:len(x)/columns], normals(2, columns, 1)
	return step(len(a), func(f *expr.Formula) expr.Value {
		return expr.Sum(expr.Abs(expr.Sub(expr.RowInput[float32](f, "a"), expr.ColumnInput[float32](f, "b"))))
	}, func(y []float32) {
		for i, a := range a {
			var total float32
			for _, b := range b {
				total += math.Float32frombits(math.Float32bits(a-b) &^ (1 << 31))
			}
			y[i] = total
		}
	}, expr.Slice("a", a), expr.Slice("b", b))
}

func sumOfAll(x []float32, columns int) Example {
	return step(1, func(f *expr.Formula) expr.Value { return expr.Sum(expr.Sum(input(f))) }, func(y []float32) {
		var total float32
		for r := range len(x) / columns {
			total += sum(row(x, r, columns))
		}
		y[0] = total
	}, expr.Slice("x", x), expr.RowLength(columns))
}

func cumSum(x []float32, columns int) Example {
	return step(len(x), func(f *expr.Formula) expr.Value { return expr.CumSum(input(f)) }, func(y []float32) {
		for r := range len(x) / columns {
			y, total := row(y, r, columns), float32(0)
			for j, v := range row(x, r, columns) {
				total += v
				y[j] = total
			}
		}
	}, expr.Slice("x", x), expr.RowLength(columns))
}

func argMax(x []float32, columns int) Example {
	return ofRows(x, columns, expr.ArgMax, func(y []int64) {
		for r := range y {
			best, top := 0, x[r*columns]
			for j, v := range row(x, r, columns) {
				if v > top {
					best, top = j, v
				}
			}
			y[r] = int64(best)
		}
	})
}

func mean(x []float32, columns int) Example {
	return ofRows(x, columns, expr.Mean, func(y []float32) {
		for r := range y {
			y[r] = sum(row(x, r, columns)) / float32(columns)
		}
	})
}

func logSumExp(x []float32, columns int) Example {
	return ofRows(x, columns, expr.LogSumExp, func(y []float32) {
		for r := range y {
			x := row(x, r, columns)
			top, total := largest(x), float32(0)
			for _, v := range x {
				total += exp32(v - top)
			}
			y[r] = top + float32(math.Log(float64(total)))
		}
	})
}
