package main

import (
	"context"
	"fmt"

	"github.com/devmath-go/devmath/expr"
)

func main() {
	x := []float32{1}
	fmt.Println(expr.Map(context.Background(), expr.Exp, x, x), x)
}
