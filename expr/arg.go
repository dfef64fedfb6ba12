package expr

import (
	"unsafe"

	"github.com/devmath-go/devmath/internal/formula"
)

// An Arg is an argument or a setting of a run. They may come in any order.
type Arg struct {
	arg formula.Arg // the only field, so that a cast turns a slice of one into a slice of the other
}

// Slice gives the named input or output.
func Slice[T Element](name string, s []T) Arg {
	return Arg{formula.Arg{
		Role: formula.Slice, Name: name, Type: formula.TypeOf[T](), Base: unsafe.Pointer(unsafe.SliceData(s)), Value: uint64(len(s)),
	}}
}

// Scalar gives the named parameter. A number of another type is converted to
// that of the parameter by the rules for constants, which the package's doc states.
func Scalar[T Number | ~bool](name string, v T) Arg {
	n := formula.NumberOf(v)
	return Arg{formula.Arg{Role: formula.Scalar, Name: name, Type: n.Type, Value: n.Bits}}
}

// RowLength makes the run see its elements as rows of n columns. Without it they are one row.
func RowLength(n int) Arg { return Arg{formula.Arg{Role: formula.RowLength, Value: uint64(n)}} }

// Cores limits the run to n goroutines, the caller's among them. It never uses more than GOMAXPROCS.
func Cores(n int) Arg { return Arg{formula.Arg{Role: formula.Cores, Value: uint64(n)}} }
