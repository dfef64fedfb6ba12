// Package expr computes whole formulas over slices, in one pass and on all cores.
//
// A formula is a Go function that declares inputs, applies the functions of this package
// to them, and names its outputs. [Compile] turns it into a [Program]:
//
//	softmax := expr.MustCompile(func(f *expr.Formula) {
//		x := expr.Input[float32](f, "x")
//		e := expr.Exp(expr.Sub(x, expr.MaxOf(x)))
//		f.Output("p", expr.Div(e, expr.Sum(e)))
//	})
//	err := softmax.Run(ctx, expr.Slice("x", x), expr.Slice("p", p), expr.RowLength(1024))
//
// The results have exactly the bits of the same steps made as separate calls of package vecmath,
// which states each function's error and special cases. Package gpu runs the same Program on a GPU.
//
// A program is compiled to machine code once its runs have taken long enough to pay for that, or at
// [Program.Bind]. That changes no bit. The environment switch DEVMATH_NATIVE=off prevents it.
//
// # Types
//
// Every [Value] has an element type, and nothing is converted unasked: use [To] or [Convert].
// Complex values take the complex functions of vecmath, and [Add], [Sub], [Mul], [Div], [Neg], [Equal] and [Select].
// [Complex], [Real] and [Imag] lead to and from their parts, and [Bits] and [FromBits] to and from the encoding of a float.
//
// # Constants
//
// A Go number, or a [Parameter], may stand for any operand, so Add serves for vecmath's AddScalar.
// A number takes the type of the operands beside it, or in [Scalar] that of the parameter, with one
// rounding. It is an error if it overflows that type, or is not zero and rounds to zero. For an
// integer type it must be whole. An untyped constant is first an int or a float64, as always in Go.
//
// # Rows and columns
//
// A run sees its elements as [Rows] of [RowLength] columns. What is not stated follows from the arrays, and by default
// there is one row. An input may have one value for each element ([Input]), row ([RowInput]) or column ([ColumnInput]).
// None need have one for each element, so a sum over all pairs of two lists needs no array of the pairs.
// [Matrix] gives an array whose rows lie apart. [Index], [Row], [Column] and [Columns] tell an element where it is.
//
// A reduction such as [Sum] gives one value for each row, which later steps can use beside that row's elements.
// A reduction of that gives one for the whole run, as in Sum(Sum(x)), and [CumSum] of it goes down the rows.
// [ColumnSum] gives one for each column. Steps that depend only on parameters, a row or a column are not repeated for each element.
//
// # Loops and tables
//
// [While] repeats steps for each element, as often as that element needs. [Gather] reads a [Table] of any length by index.
//
// # Random numbers
//
// [RandomBits], [Uniform] and [Normal] give number n for a seed, so they keep no state. Most often n is [Index].
package expr
