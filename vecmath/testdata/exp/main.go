package main

import (
	"fmt"

	"github.com/devmath-go/devmath/vecmath"
)

func main() {
	x := []float32{1}
	vecmath.Exp(x, x)
	fmt.Println(x)
}
