package expr_test

import (
	"math"
	"strings"
	"testing"
	"time"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/num"
)

// asEach gives v to a formula of type T in each of the three ways, and calls judge with what came of it.
func asEach[T num.Number, V Number](t *testing.T, v V, join func(x, y Value) Value, joinConstant func(Value, V) Value, x T, judge func(way string, got T, err error)) {
	for way, write := range map[string]func(f *Formula, x, c Value) Value{
		"operand":  func(_ *Formula, x, _ Value) Value { return joinConstant(x, v) },
		"Constant": func(f *Formula, x, _ Value) Value { return join(x, Constant[T](f, v)) },
		"Scalar":   func(_ *Formula, x, c Value) Value { return join(x, c) },
	} {
		got, c := make([]T, 1), Scalar("c", x)
		if way == "Scalar" {
			c = Scalar("c", v)
		}
		p, err := Compile(func(f *Formula) { f.Output("y", write(f, Input[T](f, "x"), Parameter[T](f, "c"))) })
		if err == nil {
			err = p.Run(t.Context(), Slice("x", []T{x}), Slice("y", got), c)
		}
		judge(way, got[0], err)
	}
}

func becomes[T num.Number](t *testing.T, v any, want T) func(string, T, error) {
	return func(way string, got T, err error) {
		if err != nil || got != want {
			t.Errorf("%v as %s gives %v (%v), want %v", v, way, got, err, want)
		}
	}
}

func isRefused[T num.Number](t *testing.T, cause string) func(string, T, error) {
	return func(way string, _ T, err error) {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("as %s: got %v, want %q", way, err, cause)
		}
	}
}

func realIs[T num.Real, V Number](t *testing.T, v V, want T) {
	asEach(t, v, Add, Add, *new(T), becomes(t, v, want))
}

func realIsRefused[T num.Real, V Number](t *testing.T, v V, cause string) {
	asEach(t, v, Add, Add, *new(T), isRefused[T](t, cause))
}

func TestRealConstants(t *testing.T) {
	// By way of float64, these would come to lie halfway, and round down.
	realIs(t, int64(1<<60+1<<36+1), float32(1<<60+1<<37))
	realIs(t, int64(-(1<<60 + 1<<36 + 1)), float32(-(1<<60 + 1<<37)))
	realIs(t, uint64(1<<63+1<<55+1), num.NewBFloat16(1<<63+1<<56+0.0))
	realIs(t, int64(1<<60+1<<36), float32(1<<60))
	realIs(t, int64(1<<53+1), float64(1<<53))
	realIs(t, uint64(math.MaxUint64), float64(1<<64))

	realIs(t, 1e-5, float32(1e-5))
	realIs(t, 1e-45, float32(math.SmallestNonzeroFloat32))
	realIs(t, math.Inf(-1), float32(math.Inf(-1)))
	realIs(t, 65519, num.NewFloat16(65504.0))
	realIs(t, float32(0.1), float64(float32(0.1)))
	realIs(t, num.NewFloat16(1.5), 1.5)
	realIs(t, int8(-3), float32(-3))
	realIs(t, uint8(200), 200.0)
	realIs(t, time.Second, 1e9)

	realIsRefused[float32](t, 1e300, "1e+300 overflows float32")
	realIsRefused[float32](t, -1e-46, "-1e-46 rounds to zero in float32")
	realIsRefused[num.Float16](t, 70000, "70000 overflows num.Float16")
	realIsRefused[num.Float16](t, 65520, "65520 overflows")
	realIsRefused[num.Float16](t, 1e-8, "1e-08 rounds to zero in num.Float16")
	realIsRefused[num.BFloat16](t, float32(math.MaxFloat32), "3.4028235e+38 overflows num.BFloat16")
}

func TestIntegerConstants(t *testing.T) {
	asEach(t, int64(math.MaxInt64), IntMax, IntMax, 0, becomes[int64](t, "the greatest", math.MaxInt64))
	asEach(t, int64(math.MinInt64), IntMin, IntMin, 0, becomes[int64](t, "the least", math.MinInt64))
	asEach(t, uint64(math.MaxUint64), IntMax, IntMax, 0, becomes[uint64](t, "the greatest", math.MaxUint64))
	asEach(t, math.MinInt32, IntMin, IntMin, 0, becomes[int32](t, "the least", math.MinInt32))
	asEach(t, -1e18, IntMin, IntMin, 0, becomes[int64](t, "a float", -1e18))

	const cause = "must be a whole number"
	asEach(t, int64(1<<31), IntMax, IntMax, 0, isRefused[int32](t, cause))
	asEach(t, uint64(1<<63), IntMax, IntMax, 0, isRefused[int64](t, cause))
	asEach(t, -1, IntMax, IntMax, 0, isRefused[uint32](t, cause))
	for _, v := range []float64{0.5, 0x1p64, math.Inf(1), math.NaN()} {
		asEach(t, v, IntMax, IntMax, 0, isRefused[uint64](t, cause))
	}
}
