package formula

import (
	"reflect"
	"unsafe"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
)

// A Role says what an argument is.
type Role uint8

// The roles.
const (
	Array Role = iota + 1
	Scalar
	RowLength
	Cores
)

// An Arg is an argument or a setting of a run.
type Arg struct {
	Role Role
	Name string
	Elem ir.Elem
	operand.Span
	Cell    Cell // of a scalar
	Setting int
	Buffer  Buffer // nil on the host
	Err     error  // what makes the array unusable
}

// A Buffer owns memory on a device.
type Buffer interface{ OnDevice() }

// A Cell holds one element of any type, at its start.
type Cell uint64

// CellOf returns the cell that holds v.
func CellOf[T any](v T) (c Cell) {
	*(*T)(unsafe.Pointer(&c)) = v
	return c
}

// CellOfBits returns the cell that holds the element with the given bits.
func CellOfBits(e ir.Elem, bits uint64) Cell {
	switch e.Size() {
	case 1:
		return CellOf(uint8(bits))
	case 2:
		return CellOf(uint16(bits))
	case 4:
		return CellOf(uint32(bits))
	}
	return Cell(bits)
}

// ElemOf returns the underlying type of an element.
func ElemOf[T any]() ir.Elem {
	switch kind := reflect.TypeFor[T]().Kind(); {
	case kind == reflect.Uint8:
		return ir.Class
	case kind != reflect.Struct:
		return ir.Elem(kind.String())
	case operand.KindOf[T]() == operand.Float16:
		return ir.Float16
	}
	return ir.BFloat16
}

// Opaque lets a public type hold a value that only the packages of this module can reach.
type Opaque[T any] struct{ hidden T }

// Hide wraps v.
func Hide[T any](v T) Opaque[T] { return Opaque[T]{v} }

// Reveal is the inverse of [Hide].
func Reveal[T any](o Opaque[T]) T { return o.hidden }
