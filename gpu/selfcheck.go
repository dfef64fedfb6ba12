package gpu

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"unsafe"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/num"
)

// passedSelfCheck holds the Info of each device that need not be checked again.
var passedSelfCheck sync.Map

// selfCheck compares a few functions on the device with the CPU. It is for ROCm, where the bits depend on
// the version of the compiler and on the card, and no card has run the full check of gpu/verify.
func (d *Device) selfCheck() error {
	if _, passed := passedSelfCheck.Load(d.info); passed {
		return nil
	}
	if err := checkFunctions[float32](d); err != nil {
		return err
	}
	if err := checkFunctions[float64](d); err != nil {
		return err
	}
	passedSelfCheck.Store(d.info, true)
	return nil
}

// checkedFunctions each show a way in which a compiler or a card may go wrong.
var checkedFunctions = []struct {
	name string
	of   func(x, y expr.Value) expr.Value
}{
	{"Sqrt", func(x, _ expr.Value) expr.Value { return expr.Sqrt(x) }},                               // an estimate in place of a root
	{"Div", func(x, y expr.Value) expr.Value { return expr.Div(x, y) }},                              // the same for a quotient; flushed subnormals
	{"Sin", func(x, _ expr.Value) expr.Value { return expr.Sin(x) }},                                 // tables, and a rare path
	{"a product and a sum", func(x, y expr.Value) expr.Value { return expr.Add(expr.Mul(x, y), x) }}, // contraction
	{"Sum", func(x, _ expr.Value) expr.Value { return expr.Add(x, expr.Sum(x)) }},                    // shared memory and barriers
}

// checkFunctions runs them all as one formula, as compiling is what takes the time.
func checkFunctions[T num.Float](d *Device) error {
	const rows, columns = 8, 500
	program := expr.MustCompile(func(f *expr.Formula) {
		x, y := expr.Input[T](f, "x"), expr.Input[T](f, "y")
		for _, function := range checkedFunctions {
			f.Output(function.name, function.of(x, y))
		}
	})
	random := rand.New(rand.NewPCG(1, 2))
	x, y := checkedInputs[T](random, rows*columns), checkedInputs[T](random, rows*columns)
	arguments := func() (args []expr.Arg, outputs [][]T) {
		for _, function := range checkedFunctions {
			outputs = append(outputs, make([]T, len(x)))
			args = append(args, expr.Slice(function.name, outputs[len(outputs)-1]))
		}
		return append(args, expr.Slice("x", x), expr.Slice("y", y), expr.RowLength(columns)), outputs
	}
	onCPU, want := arguments()
	if err := program.Run(context.Background(), onCPU...); err != nil {
		return err
	}
	onGPU, got := arguments()
	if err := Run(context.Background(), d, program, onGPU...); err != nil {
		return err
	}
	for f, function := range checkedFunctions {
		for i := range x {
			if !bytes.Equal(bytesOf(&got[f][i]), bytesOf(&want[f][i])) {
				return fmt.Errorf("%s of %T gives %v for x = %v and y = %v, and the CPU %v", function.name, x[i], got[f][i], x[i], y[i], want[f][i])
			}
		}
	}
	return nil
}

// checkedInputs returns ordinary numbers, then ones of any sign and magnitude, from zero and subnormal to infinite.
func checkedInputs[T num.Float](random *rand.Rand, n int) []T {
	exponents := 1100
	if unsafe.Sizeof(T(0)) == 4 {
		exponents = 160
	}
	x := make([]T, n)
	for i := range x {
		if i < n/2 {
			x[i] = T(4 * random.Float64())
		} else {
			x[i] = T(math.Ldexp(2*random.Float64()-1, random.IntN(2*exponents)-exponents))
		}
	}
	return x
}

func bytesOf[T num.Float](x *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(x)), unsafe.Sizeof(*x))
}
