package ported

import (
	"math"
	"math/cmplx"
	"unsafe"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/num"
)

// A Step makes a formula that has little more than one kind of step, for the rows of x, and its loop.
type Step struct {
	Name string
	Make func(x []float32, columns int) Example
}

// Steps has one for each kind whose speed depends on more than a kernel of vecmath.
var Steps = []Step{
	{"ColumnSum", columnSum}, {"ColumnSumOfProducts", columnSumOfProducts}, {"Matrix", matrix}, {"MatrixSum", matrixSum},
	{"Index", index}, {"RowAndColumn", rowAndColumn}, {"RowSteps", rowSteps}, {"ColumnSteps", columnSteps},
	{"AllPairs", allPairs}, {"SumOfAll", sumOfAll},
	{"Gather", gather}, {"While", while}, {"DivInt32", divide[int32]}, {"DivInt64", divide[int64]}, {"DivByParameter", divideByParameter},
	{"CumSum", cumSum}, {"ArgMax", argMax}, {"Mean", mean}, {"LogSumExp", logSumExp},
	{"ComplexMul", complexMul}, {"ComplexAbs", complexAbs},
	{"ToInt8", toInt8}, {"FromInt8", fromInt8}, {"ToFloat8", toFloat8}, {"FromFloat8", fromFloat8},
}

// Normals returns n seeded values for [Step.Make].
func Normals(n int) []float32 { return normals(1, n, 1) }

// step returns an example whose one output has n values.
func step[T float32 | int64 | int32 | int8](n int, value func(f *expr.Formula) expr.Value, loop func(y []T), args ...expr.Arg) Example {
	got, want := make([]T, n), make([]T, n)
	p := expr.MustCompile(func(f *expr.Formula) { f.Output("y", value(f)) })
	return Example{Program: p, Args: append(args, expr.Slice("y", got)), Loop: func() { loop(want) }, Check: agreeing(got, want, 1e-2)}
}

func input(f *expr.Formula) expr.Value { return expr.Input[float32](f, "x") }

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

// integers returns n of them, from 1 to most.
func integers[T int8 | uint8 | int32 | int64](seed uint64, n, most int) []T {
	values, r := make([]T, n), seeded(seed)
	for i := range values {
		values[i] = T(1 + r.IntN(most))
	}
	return values
}

func gather(x []float32, _ int) Example {
	table := x[:min(len(x), 1024)]
	indexes := integers[int32](2, len(x), len(table)-1)
	return step(len(x), func(f *expr.Formula) expr.Value {
		return expr.Gather(expr.Table[float32](f, "table"), expr.Input[int32](f, "i"), 0)
	}, func(y []float32) {
		for j, i := range indexes {
			y[j] = table[i]
		}
	}, expr.Slice("table", table), expr.Slice("i", indexes))
}

// while halves each value until it is small, which takes about four rounds.
func while(x []float32, _ int) Example {
	const small, limit = 0.05, 100
	return step(len(x), func(f *expr.Formula) expr.Value {
		return expr.While(limit, []expr.Value{expr.Abs(input(f))},
			func(state []expr.Value) expr.Value { return expr.Greater(state[0], small) },
			func(state []expr.Value) []expr.Value { return []expr.Value{expr.Mul(state[0], 0.5)} })[0]
	}, func(y []float32) {
		for i, v := range x {
			v = float32(math.Abs(float64(v)))
			for round := 0; round < limit && v > small; round++ {
				v *= 0.5
			}
			y[i] = v
		}
	}, expr.Slice("x", x))
}

func divide[T int32 | int64](x []float32, _ int) Example {
	a, b := integers[T](1, len(x), math.MaxInt32), integers[T](2, len(x), 1000)
	return step(len(x), func(f *expr.Formula) expr.Value { return expr.Div(expr.Input[T](f, "a"), expr.Input[T](f, "b")) }, func(y []T) {
		for i, a := range a {
			y[i] = a / b[i]
		}
	}, expr.Slice("a", a), expr.Slice("b", b))
}

func divideByParameter(x []float32, columns int) Example {
	a, b := integers[int32](1, len(x), math.MaxInt32), int32(columns)
	return step(len(x), func(f *expr.Formula) expr.Value {
		return expr.Div(expr.Input[int32](f, "a"), expr.Parameter[int32](f, "b"))
	}, func(y []int32) {
		for i, a := range a {
			y[i] = a / b
		}
	}, expr.Slice("a", a), expr.Scalar("b", b))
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

// pairsOf views neighbours as complex values.
func pairsOf(x []float32) []complex64 {
	return unsafe.Slice((*complex64)(unsafe.Pointer(&x[0])), len(x)/2)
}

func complexMul(x []float32, _ int) Example {
	z, w, got, want := pairsOf(x), pairsOf(normals(2, len(x), 1)), make([]float32, len(x)), make([]float32, len(x))
	p := expr.MustCompile(func(f *expr.Formula) {
		f.Output("y", expr.CMul(expr.Input[complex64](f, "z"), expr.Input[complex64](f, "w")))
	})
	args := []expr.Arg{expr.Slice("z", z), expr.Slice("w", w), expr.Slice("y", pairsOf(got))}
	return Example{Program: p, Args: args, Check: agreeing(got, want, 1e-5), Loop: func() {
		y := pairsOf(want)
		for i, z := range z {
			y[i] = z * w[i]
		}
	}}
}

func complexAbs(x []float32, _ int) Example {
	z := pairsOf(x)
	return step(len(z), func(f *expr.Formula) expr.Value { return expr.CAbs(expr.Input[complex64](f, "z")) }, func(y []float32) {
		for i, z := range z {
			y[i] = float32(cmplx.Abs(complex128(z)))
		}
	}, expr.Slice("z", z))
}

func toInt8(x []float32, _ int) Example {
	return step(len(x), func(f *expr.Formula) expr.Value { return expr.To[int8](expr.Mul(input(f), 16)) }, func(y []int8) {
		for i, v := range x {
			y[i] = int8(math.RoundToEven(float64(v * 16)))
		}
	}, expr.Slice("x", x))
}

func fromInt8(x []float32, _ int) Example {
	codes := integers[int8](1, len(x), math.MaxInt8)
	return step(len(x), func(f *expr.Formula) expr.Value {
		return expr.Mul(expr.To[float32](expr.Input[int8](f, "q")), 0.1)
	}, func(y []float32) {
		for i, q := range codes {
			y[i] = float32(q) * 0.1
		}
	}, expr.Slice("q", codes))
}

func toFloat8(x []float32, _ int) Example {
	got, want := make([]num.Float8E4M3, len(x)), make([]uint8, len(x))
	p := expr.MustCompile(func(f *expr.Formula) { f.Output("y", expr.To[num.Float8E4M3](input(f))) })
	args := []expr.Arg{expr.Slice("x", x), expr.Slice("y", got)}
	return Example{Program: p, Args: args, Check: agreeing(num.Float8E4M3Bits(got), want, 0), Loop: func() {
		for i, v := range x {
			want[i] = toE4M3(v)
		}
	}}
}

// fromFloat8 has a loop that looks each code up.
func fromFloat8(x []float32, _ int) Example {
	codes := make([]num.Float8E4M3, len(x))
	bits := num.Float8E4M3Bits(codes)
	var values [256]float32
	for i, v := range x {
		if !math.IsNaN(float64(v)) {
			bits[i] = toE4M3(v)
			values[bits[i]] = codes[i].Float32()
		}
	}
	return step(len(x), func(f *expr.Formula) expr.Value { return expr.To[float32](expr.Input[num.Float8E4M3](f, "q")) }, func(y []float32) {
		for i, code := range bits {
			y[i] = values[code]
		}
	}, expr.Slice("q", codes))
}
