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

// Matrix is [Slice] for an array with a value for each element, whose row r starts at s[r*stride], as in gonum.
// What lies between the rows is neither read nor written, so matrices may interleave if they share no element.
// The slice need reach only to the end of the last row. The stride must be at least the length of a row, and below 2**31.
func Matrix[T Element](name string, s []T, stride int) Arg {
	return Arg{Slice(name, s).arg.WithStride(stride)}
}

// Scalar gives the named parameter. A number of another type is converted to
// that of the parameter by the rules for constants, which the package's doc states.
func Scalar[T Number | ~bool](name string, v T) Arg {
	return Arg{formula.ScalarArg(name, formula.NumberOf(v))}
}

// Rows gives the run n rows. Without it, their number follows from the arrays, and is 1 if they leave it open.
func Rows(n int) Arg { return Arg{formula.RowsArg(n)} }

// RowLength makes the run see its elements as rows of n columns. Without it,
// the length follows from an array with a value for each column, or else from the number of rows.
func RowLength(n int) Arg { return Arg{formula.RowLengthArg(n)} }

// Cores limits the run to n goroutines, the caller's among them. It never uses more than GOMAXPROCS.
func Cores(n int) Arg { return Arg{formula.CoresArg(n)} }
