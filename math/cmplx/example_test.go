package cmplx_test

import (
	"fmt"

	"github.com/devmath-go/devmath/math/cmplx" // in place of "math/cmplx"
)

func Example() {
	fmt.Println(cmplx.Sqrt(-4))
	fmt.Println(cmplx.Sqrt(cmplx.Conj(-4))) // the other side of the cut
	fmt.Printf("%.3g\n", cmplx.Log(1+1e-10i))
	// Output:
	// (0+2i)
	// (0-2i)
	// (5e-21+1e-10i)
}
