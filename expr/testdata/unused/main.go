// Unused has a function for formulas, as generated code does, and never calls it.
package main

import (
	"fmt"

	"github.com/devmath-go/devmath/expr"
)

func Step(x expr.Value) expr.Value { return expr.Add(expr.Exp(x), 1) }

func main() { fmt.Println([]float32{1}) }
