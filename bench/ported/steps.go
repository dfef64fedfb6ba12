package ported

import (
	"github.com/devmath-go/devmath/expr"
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
