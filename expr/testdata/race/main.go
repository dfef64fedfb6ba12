// Race touches an array while native code on another goroutine reads it, or else writes it.
package main

import (
	"context"
	"os"

	"github.com/devmath-go/devmath/expr"
)

func main() {
	x, y := make([]float32, 96), make([]float32, 96)
	call, err := expr.MustCompile(func(f *expr.Formula) {
		x := expr.Input[float32](f, "x")
		f.Output("y", expr.Div(x, expr.Sum(x)))
	}).Bind(expr.Slice("x", x), expr.Slice("y", y), expr.RowLength(3))
	if err != nil || !call.Native() {
		return
	}
	done := make(chan error)
	go func() { done <- call.Run(context.Background()) }()
	if os.Args[1] == "read" {
		x[50] = 1
	} else {
		println(y[50])
	}
	<-done
}
