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
