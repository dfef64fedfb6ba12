package expr_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// A constant exponent may turn a power into another step, which must have the same bits, in tiles and as native code.
func testConstantExponents[T num.Real](t *testing.T) {
	bases := []float64{7.7, 3, 49, -7.7, 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), 1e-7, 1e-40, 1e-310, -1e38}
	e, n := formula.ElemOf[T](), len(bases)
	x, y, got, want := make([]T, n), make([]T, n), suite.NewSlice(e, n), suite.NewSlice(e, n)
	vecmath.Convert(x, bases, num.ToNearestEven)
	for _, exponent := range []float64{2, 1, 0.5, -1} {
		vecmath.Convert(y, slices.Repeat([]float64{exponent}, n), num.ToNearestEven)
		vecmath.Pow(suite.View[T](want), x, y)
		powers := map[string]func(Value) Value{"Pow": func(x Value) Value { return Pow(x, exponent) }}
		if exponent != 0.5 {
			powers["Pown"] = func(x Value) Value { return Pown(x, int(exponent)) }
		}
		for name, power := range powers {
			p := MustCompile(func(f *Formula) { f.Output("y", power(Input[T](f, "x"))) })
			args := []Arg{Slice("x", x), Slice("y", suite.View[T](got))}
			compare := func(err error) {
				if check(t, err); !bytes.Equal(got.Bytes, want.Bytes) {
					t.Errorf("%s(%s, %v) = %v, want %v", name, e, exponent, suite.View[T](got), suite.View[T](want))
				}
				clear(got.Bytes)
			}
			compare(p.Run(t.Context(), args...))
			call, err := p.Bind(args...)
			check(t, err)
			compare(call.Run(t.Context()))
		}
	}
}

func TestConstantExponents(t *testing.T) {
	testConstantExponents[float32](t)
	testConstantExponents[float64](t)
	testConstantExponents[num.Float16](t)
	testConstantExponents[num.BFloat16](t)
}
