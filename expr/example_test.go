package expr_test

import (
	"context"
	"fmt"
	"log"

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
