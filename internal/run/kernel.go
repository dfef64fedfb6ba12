package run

import (
	"unsafe"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/reduce"
	"github.com/devmath-go/devmath/num"
)

// mostOperands is the most parameters that a function has.
const mostOperands = 6

// operands are the addresses of a kernel's outputs, and then of its inputs.
type operands [mostOperands]unsafe.Pointer

// A kernel computes n elements.
type kernel func(at *operands, n int)

func slice[T any](p unsafe.Pointer, n int) []T { return unsafe.Slice((*T)(p), n) }

func of2[A, B any](f func(*A, *B, int)) kernel {
	return func(at *operands, n int) { f((*A)(at[0]), (*B)(at[1]), n) }
}

func of3[A, B, C any](f func(*A, *B, *C, int)) kernel {
	return func(at *operands, n int) { f((*A)(at[0]), (*B)(at[1]), (*C)(at[2]), n) }
}

func of4[A, B, C, D any](f func(*A, *B, *C, *D, int)) kernel {
	return func(at *operands, n int) {
		f((*A)(at[0]), (*B)(at[1]), (*C)(at[2]), (*D)(at[3]), n)
	}
}

func of5[T any](f func(a, b, c, d, e *T, n int)) kernel {
	return func(at *operands, n int) {
		f((*T)(at[0]), (*T)(at[1]), (*T)(at[2]), (*T)(at[3]), (*T)(at[4]), n)
	}
}

func of6[T any](f func(a, b, c, d, e, g *T, n int)) kernel {
	return func(at *operands, n int) {
		f((*T)(at[0]), (*T)(at[1]), (*T)(at[2]), (*T)(at[3]), (*T)(at[4]), (*T)(at[5]), n)
	}
}

func of1AndScalar[T any](f func(*T, T, int)) kernel {
	return func(at *operands, n int) { f((*T)(at[0]), *(*T)(at[1]), n) }
}

func of2AndScalar[T any](f func(a, b *T, c T, n int)) kernel {
	return func(at *operands, n int) { f((*T)(at[0]), (*T)(at[1]), *(*T)(at[2]), n) }
}

func of4AndScalar[T any](f func(a, b, c, d *T, e T, n int)) kernel {
	return func(at *operands, n int) {
		f((*T)(at[0]), (*T)(at[1]), (*T)(at[2]), (*T)(at[3]), *(*T)(at[4]), n)
	}
}

// copying returns the kernel that copies elements of the given size.
func copying(size int) kernel {
	return func(at *operands, n int) { copy(slice[byte](at[0], n*size), slice[byte](at[1], n*size)) }
}

// filling returns the kernel that sets every element to a scalar.
func filling(e ir.Elem) kernel {
	if in := defs.FillFunction.Instance(ir.Variant{T: e}); in != nil {
		return kernelNamed(in.Name)
	}
	size := e.Size()
	return func(at *operands, n int) { repeat(slice[byte](at[0], n*size), slice[byte](at[1], size)) }
}

// repeat fills dst with copies of pattern.
func repeat(dst, pattern []byte) {
	for done := copy(dst, pattern); done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}

// A fold is a reduction of one type.
type fold interface {
	// each reduces every row of x to one element.
	each(room *reduce.Room, dst, x unsafe.Pointer, rows, columns int)
	// These reduce a subtree, a tile at a time, to row i of dst.
	start(room *reduce.Room)
	add(room *reduce.Room, x unsafe.Pointer, n int)
	end(room *reduce.Room, dst unsafe.Pointer, i int)
}

func foldOf(in *defs.Instance) fold {
	op := reduce.Operation(in.Function.Reduction.Operation)
	return ir.ByWidth[fold](in.T.Width(), &foldOver[float32]{op}, &foldOver[float64]{op})
}

type foldOver[T num.Float] struct{ op reduce.Operation }

func (f *foldOver[T]) each(room *reduce.Room, dst, x unsafe.Pointer, rows, columns int) {
	reduce.Each(room, f.op, slice[T](dst, rows), slice[T](x, rows*columns), columns)
}

func (f *foldOver[T]) start(room *reduce.Room) { reduce.Start[T](room, f.op) }

func (f *foldOver[T]) add(room *reduce.Room, x unsafe.Pointer, n int) {
	reduce.Resume[T](room).Add(slice[T](x, n))
}

func (f *foldOver[T]) end(room *reduce.Room, dst unsafe.Pointer, i int) {
	copy(slice[T](dst, (i+1)*ir.FoldColumns)[i*ir.FoldColumns:], reduce.Resume[T](room).Row())
}
