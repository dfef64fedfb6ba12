package vecmath_test

import (
	"fmt"

	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

func Example() {
	x := []float32{0, 1, 2}
	y := make([]float32, len(x))
	vecmath.Exp(y, x)
	fmt.Println(y)

	vecmath.Log(y, y) // in place
	fmt.Println(y, vecmath.Sum(y))
	// Output:
	// [1 2.7182817 7.389056]
	// [0 1 2] 3
}

// The two directed sums enclose the exact one.
func ExampleAddRounded() {
	x, y := []float64{1}, []float64{1e-30}
	var lo, hi [1]float64
	vecmath.AddRounded(lo[:], x, y, num.ToNegativeInf)
	vecmath.AddRounded(hi[:], x, y, num.ToPositiveInf)
	fmt.Println(lo, hi)
	// Output: [1] [1.0000000000000002]
}

func ExampleRemquo() {
	type degrees float64
	angles, right := []degrees{100, 350}, []degrees{90, 90}
	quadrants := make([]int32, len(angles))
	vecmath.Remquo(angles, quadrants, angles, right)
	fmt.Println(angles, quadrants)
	// Output: [10 -10] [1 4]
}
