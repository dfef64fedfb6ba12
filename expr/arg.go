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
	return Arg{formula.SliceArg(name, formula.TypeOf[T](), unsafe.Pointer(unsafe.SliceData(s)), len(s))}
}

// Scalar gives the named parameter. A number of another type is converted to
// that of the parameter by the rules for constants, which the package's doc states.
func Scalar[T Number | ~bool](name string, v T) Arg {
	return Arg{formula.ScalarArg(name, formula.NumberOf(v))}
}

// RowLength makes the run see its elements as rows of n columns. Without it they are one row.
func RowLength(n int) Arg { return Arg{formula.RowLengthArg(n)} }

// Cores limits the run to n goroutines, the caller's among them. It never uses more than GOMAXPROCS.
func Cores(n int) Arg { return Arg{formula.CoresArg(n)} }
