package formula

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/num"
)

// A Type is the underlying type of an element or a Go number, in a form that is quick to find and compare.
// It is a reflect.Kind, or one of the floats of package num.
type Type uint8

const (
	float16 = Type(reflect.UnsafePointer) + 1 + iota
	bfloat16
	float8E4M3
	float8E5M2
)

// elems has the types that a port can have.
var elems = [...]ir.Elem{
	reflect.Bool: ir.Bool, float8E4M3: ir.Float8E4M3, float8E5M2: ir.Float8E5M2,
	reflect.Int8: ir.Int8, reflect.Int16: ir.Int16, reflect.Int32: ir.Int32, reflect.Int64: ir.Int64,
	reflect.Uint8: ir.Uint8, reflect.Uint16: ir.Uint16, reflect.Uint32: ir.Uint32, reflect.Uint64: ir.Uint64,
	reflect.Float32: ir.Float32, reflect.Float64: ir.Float64, float16: ir.Float16, bfloat16: ir.BFloat16,
	reflect.Complex64: ir.Complex64, reflect.Complex128: ir.Complex128,
}

// TypeOf returns the underlying type of T.
func TypeOf[T any]() Type {
	switch any((*T)(nil)).(type) { // for the commonest, which this finds sooner than reflection
	case *float32:
		return Type(reflect.Float32)
	case *float64:
		return Type(reflect.Float64)
	}
	if kind := reflect.TypeFor[T]().Kind(); kind != reflect.Struct {
		return Type(kind)
	}
	switch operand.KindOf[T]() {
	case operand.Float16:
		return float16
	case operand.BFloat16:
		return bfloat16
	case operand.Float8E4M3:
		return float8E4M3
	}
	return float8E5M2
}

// ElemOf returns the underlying type of an element.
func ElemOf[T any]() ir.Elem { return elems[TypeOf[T]()] }

// TypeOfElem returns the type of an element.
func TypeOfElem(e ir.Elem) Type { return Type(slices.Index(elems[:], e.Underlying())) }

func (t Type) String() string {
	if elems[t] != "" {
		return string(elems[t])
	}
	return reflect.Kind(t).String()
}

// GoType returns the Go type of an element.
func GoType(e ir.Elem) reflect.Type {
	for _, t := range []reflect.Type{
		reflect.TypeFor[bool](), reflect.TypeFor[num.Class](), reflect.TypeFor[num.Float8E4M3](), reflect.TypeFor[num.Float8E5M2](),
		reflect.TypeFor[int8](), reflect.TypeFor[int16](), reflect.TypeFor[int32](), reflect.TypeFor[int64](),
		reflect.TypeFor[uint8](), reflect.TypeFor[uint16](), reflect.TypeFor[uint32](), reflect.TypeFor[uint64](),
		reflect.TypeFor[float32](), reflect.TypeFor[float64](), reflect.TypeFor[num.Float16](), reflect.TypeFor[num.BFloat16](),
		reflect.TypeFor[complex64](), reflect.TypeFor[complex128](),
	} {
		if t.String() == string(e) {
			return t
		}
	}
	panic("no port has the type " + e)
}

// A Cell holds one element of any type, at its start.
type Cell [2]uint64

// CellOf returns the cell that holds v.
func CellOf[T any](v T) (c Cell) {
	*(*T)(unsafe.Pointer(&c)) = v
	return c
}

// CellOfBits returns the cell that holds the real element with the given bits.
func CellOfBits(e ir.Elem, bits uint64) Cell {
	switch e.Size() {
	case 1:
		return CellOf(uint8(bits))
	case 2:
		return CellOf(uint16(bits))
	case 4:
		return CellOf(uint32(bits))
	}
	return Cell{bits}
}

// AppendWords appends the bits of each part of the element of type e that the cell holds.
func (c *Cell) AppendWords(words []uint64, e ir.Elem) []uint64 {
	switch e {
	case ir.Complex64:
		parts := operand.Cast[[2]uint32](c[0])
		return append(words, uint64(parts[0]), uint64(parts[1]))
	case ir.Complex128:
		return append(words, c[0], c[1])
	}
	return append(words, c[0])
}
