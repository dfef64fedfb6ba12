package expr_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/devmath-go/devmath/expr"
)

// RMSNorm scales each row by its root mean square, and each column by a weight.
func Example() {
	rmsNorm := expr.MustCompile(func(f *expr.Formula) {
		x, weight := expr.Input[float32](f, "x"), expr.ColumnInput[float32](f, "weight")
		meanSquare := expr.Div(expr.Dot(x, x), expr.Parameter[float32](f, "columns"))
		f.Output("y", expr.Mul(expr.Mul(x, expr.Rsqrt(expr.Add(meanSquare, 1e-6))), weight))
	})

	x := []float32{1, 7, -3, 3}
	err := rmsNorm.Run(context.Background(), expr.Slice("x", x), expr.Slice("y", x),
		expr.Slice("weight", []float32{1, 10}), expr.Scalar("columns", float32(2)), expr.RowLength(2))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", x)
	// Output: [0.2 14.0 -1.0 10.0]
}

// Bind checks the arguments and makes native code once, for any number of runs.
func ExampleProgram_Bind() {
	unit := expr.MustCompile(func(f *expr.Formula) {
		x := expr.Input[float32](f, "x")
		f.Output("y", expr.Div(x, expr.Sqrt(expr.Dot(x, x))))
	})

	x, y := make([]float32, 32), make([]float32, 32)
	call, err := unit.Bind(expr.Slice("x", x), expr.Slice("y", y), expr.RowLength(32))
	if err != nil {
		log.Fatal(err)
	}
	for _, start := range [][]float32{{3, 4}, {-7, 24}} {
		copy(x, start)
		if err := call.Run(context.Background()); err != nil {
			log.Fatal(err)
		}
		fmt.Println(y[:3])
	}
	// Output:
	// [0.6 0.8 0]
	// [-0.28 0.96 0]
}

func ExampleParse() {
	compile := func(text string) (*expr.Program, error) {
		return expr.Compile(func(f *expr.Formula) {
			expr.Input[float32](f, "x")
			f.Output("y", expr.Parse(f, text))
		})
	}
	p, _ := compile("select(x > 0, x, 0) / sum(abs(x))")
	x := []float32{1, -2, 5}
	err := p.Run(context.Background(), expr.Slice("x", x), expr.Slice("y", x))
	fmt.Println(x, err)

	_, err = compile("x**2")
	_, fault, _ := strings.Cut(err.Error(), "Parse: ")
	fmt.Println(fault)
	// Output:
	// [0.125 0 0.625] <nil>
	// column 2: ** is not an operator: write pow(x, y)
}
