package num_test

import (
	"fmt"

	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

func ExampleBFloat16() {
	x := make([]num.BFloat16, 3)
	vecmath.Convert(x, []float32{0.1, 1, 10}, num.ToNearestEven)
	vecmath.Tanh(x, x)
	fmt.Println(x)
	// Output: [0.0996 0.76 1]
}

// Encodings from a file or another library are used where they lie.
func ExampleFloat16Slice() {
	bits := []uint16{0x3C00, 0x4400}
	x := num.Float16Slice(bits)
	vecmath.Sqrt(x, x)
	fmt.Printf("%v %#x\n", x, num.Float16Bits(x))
	// Output: [1 2] [0x3c00 0x4000]
}
