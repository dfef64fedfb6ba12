package generic_test

import (
	"fmt"

	"github.com/devmath-go/devmath/generic"
)

func Example() {
	fmt.Println(generic.Exp(float32(1)), generic.Pow(2.0, 16), generic.Log2(1+0x1p-52))
	// Output: 2.7182817 65536 3.203426503814917e-16
}

// Go may fuse x*y + z on some machines. Mul never fuses, so this is the same on all.
func ExampleMul() {
	x := 0.1
	fmt.Println(generic.Mul(x, 10)-1, generic.FMA(x, 10, -1))
	// Output: 0 5.551115123125783e-17
}
