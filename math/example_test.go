package math_test

import (
	"fmt"

	"github.com/devmath-go/devmath/math" // in place of "math"
)

func Example() {
	fmt.Println(math.Log10(1e15))
	fmt.Println(math.Cosh(710))
	fmt.Println(math.Sin(math.Pi))
	// Output:
	// 15
	// 1.1169973830808555e+308
	// 1.2246467991473532e-16
}
