package ported

import (
	"math"
	"math/cmplx"
	"unsafe"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/num"
)

// These steps take each element by itself: look-ups, loops, integers, complex values and conversions.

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
