package examples_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/devmath-go/devmath/examples"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// The first option is the worked example in Hull's Options, Futures, and Other Derivatives.
func Example_blackScholes() {
	auto := gpu.OpenAuto()
	defer auto.Close()
	call, put := make([]float64, 2), make([]float64, 2)
	_, err := auto.Run(context.Background(), examples.BlackScholes,
		expr.Slice("S", []float64{42, 100}), expr.Slice("K", []float64{40, 100}), expr.Slice("T", []float64{0.5, 1}),
		expr.Scalar("r", 0.1), expr.Scalar("sigma", 0.2), expr.Slice("call", call), expr.Slice("put", put))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f %.2f\n", call, put)
	// Output: [4.76 13.27] [0.81 3.75]
}

// inPlace runs an activation on the values as BFloat16.
func inPlace(activation *expr.Program, rowLength int, values ...float64) []float64 {
	x := make([]num.BFloat16, len(values))
	vecmath.Convert(x, values, num.ToNearestEven)
	if err := activation.Run(context.Background(), expr.Slice("x", x), expr.Slice("y", x), expr.RowLength(rowLength)); err != nil {
		log.Fatal(err)
	}
	vecmath.Convert(values, x, num.ToNearestEven)
	return values
}

func Example_gelu() {
	fmt.Printf("%.2f\n", inPlace(examples.GELU, 4, -1, 0, 1, 10))
	// Output: [-0.16 0.00 0.84 10.00]
}

func Example_softmax() {
	fmt.Printf("%.2f\n", inPlace(examples.Softmax, 3, 1, 2, 3, 1000, math.Inf(-1), 1000))
	// Output: [0.09 0.25 0.66 0.50 0.00 0.50]
}

// From the equator to a pole, and to the far side of the Earth.
func Example_greatCircle() {
	km := make([]float64, 2)
	err := examples.GreatCircle.Run(context.Background(), expr.Slice("km", km),
		expr.Slice("lat1", []float64{0, 30}), expr.Slice("lon1", []float64{0, 10}),
		expr.Slice("lat2", []float64{90, -30}), expr.Slice("lon2", []float64{45, -170}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f\n", km)
	// Output: [10008 20015]
}

// Two heads of four values turn in place. The strides pick out their halves.
func Example_rope() {
	heads := []float32{1, 1, 0, 0, 1, 1, 0, 0}
	err := examples.RoPEHalves.Run(context.Background(), expr.Slice("position", []int32{0, 1}), expr.Scalar("base", 10000), expr.RowLength(2),
		expr.Matrix("x1", heads, 4), expr.Matrix("x2", heads[2:], 4), expr.Matrix("y1", heads, 4), expr.Matrix("y2", heads[2:], 4))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", heads)
	// Output: [1.00 1.00 0.00 0.00 0.54 1.00 0.84 0.01]
}

func Example_quantize() {
	q, scale := make([]int8, 8), make([]float32, 2)
	err := examples.QuantizeInt8.Run(context.Background(),
		expr.Slice("x", []float32{1, -127, 30.2, 0, 0.1, 0.2, 0.3, 1.27}), expr.Slice("q", q), expr.Slice("scale", scale))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d %.2f\n", q, scale)
	// Output: [1 -127 30 0 10 20 30 127] [1.00 0.01]
}

func Example_cosineSearch() {
	score, best := make([]float32, 3), make([]int64, 1)
	err := examples.CosineSearch.Run(context.Background(), expr.Slice("vectors", []float32{1, 0, 3e30, 4e30, 0, 0}),
		expr.Slice("query", []float32{0, 2}), expr.Slice("score", score), expr.Slice("best", best))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(score, best[0])
	// Output: [0 0.8 0] 1
}

// The real axis, from -2.5 to 1.
func Example_mandelbrot() {
	count := make([]int32, 8)
	err := examples.Mandelbrot.Run(context.Background(), expr.Slice("count", count), expr.RowLength(8),
		expr.Scalar("left", -2.5), expr.Scalar("top", 0), expr.Scalar("step", 0.5), expr.Scalar("limit", 100))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(count)
	// Output: [0 100 100 100 100 100 4 2]
}
