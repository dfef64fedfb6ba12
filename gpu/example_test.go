package gpu_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/vecmath"
)

// The result is the same with a GPU and without one.
func Example() {
	x := []float64{0, 1, 2}
	dev, err := gpu.Open()
	switch {
	case errors.Is(err, gpu.ErrNoDevice):
		vecmath.Exp(x, x)
	case err != nil:
		log.Fatal(err)
	default:
		defer dev.Close()
		if err := gpu.Exp(dev, gpu.Host(x), gpu.Host(x)); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(x)
	// Output: [1 2.718281828459045 7.38905609893065]
}

// A chain of calls on a buffer crosses the bus once in each direction.
func ExampleBuffer() {
	dev, err := gpu.Open()
	if err != nil {
		log.Fatal(err)
	}
	defer dev.Close()

	x := []float32{0.5, 1, 2}
	b, err := gpu.Alloc[float32](dev, len(x))
	if err != nil {
		log.Fatal(err)
	}
	defer b.Free()
	if err := errors.Join(gpu.Log(dev, b, gpu.Host(x)), gpu.Sin(dev, b, b), gpu.Tanh(dev, gpu.Host(x), b)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(x)
}
