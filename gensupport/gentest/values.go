package gentest

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"unsafe"

	"github.com/devmath-go/devmath/num"
)

// drawn returns a value of a type: most often a moderate one, and sometimes a special one or any bits.
func drawn(r *rand.Rand, t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	number := (2*r.Float64() - 1) * [...]float64{1, 1, 2, 4, 10, 300}[r.IntN(6)]
	switch r.IntN(12) {
	case 0:
		number = [...]float64{0, math.Copysign(0, -1), 1, -1, 0.5, math.Inf(1), math.Inf(-1), math.NaN()}[r.IntN(8)]
	case 1, 2, 3, 4:
		number = math.Abs(number)
	}

	switch {
	case t.Kind() == reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case t.Kind() == reflect.Struct || r.IntN(12) == 0:
		for i := range bytesOf(v) {
			bytesOf(v)[i] = byte(r.Uint32())
		}
	case v.CanFloat():
		v.SetFloat(number)
	case v.CanInt():
		v.SetInt(int64(r.IntN(300)-100) >> r.IntN(6))
	default:
		v.SetUint(r.Uint64N(300) >> r.IntN(6))
	}
	return v
}

func bytesOf(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}

// same reports whether two elements of slices have the same bits, or are both NaNs.
func same(a, b reflect.Value) bool {
	return bytes.Equal(bytesOf(a), bytesOf(b)) || isNaN(a) && isNaN(b)
}

func isNaN(v reflect.Value) bool {
	switch {
	case v.CanFloat():
		return math.IsNaN(v.Float())
	case v.CanConvert(reflect.TypeFor[num.Float16]()):
		return (*num.Float16)(v.Addr().UnsafePointer()).IsNaN()
	case v.CanConvert(reflect.TypeFor[num.BFloat16]()):
		return (*num.BFloat16)(v.Addr().UnsafePointer()).IsNaN()
	}
	return false
}
