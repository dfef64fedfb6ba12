package run

import (
	"unsafe"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/reduce"
	"github.com/devmath-go/devmath/num"
)

// A fold is a reduction of one type.
type fold interface {
	// each reduces every row of x to one element.
	each(room *reduce.Room, dst, x unsafe.Pointer, rows, columns int)
	// These reduce a subtree, a tile at a time, to one row of dst, whose rows have ir.FoldColumns elements.
	start(room *reduce.Room)
	add(room *reduce.Room, x unsafe.Pointer, n int)
	end(room *reduce.Room, dst unsafe.Pointer, row int)
}

func foldOf(in *defs.Instance) fold {
	op := reduce.Operation(in.Function.Reduction.Operation)
	if in.T == ir.Float32 {
		return &foldOver[float32]{op}
	}
	return &foldOver[float64]{op}
}

type foldOver[T num.Float] struct{ op reduce.Operation }

func (f *foldOver[T]) each(room *reduce.Room, dst, x unsafe.Pointer, rows, columns int) {
	reduce.Each(room, f.op, unsafe.Slice((*T)(dst), rows), unsafe.Slice((*T)(x), rows*columns), columns)
}

func (f *foldOver[T]) start(room *reduce.Room) { reduce.Start[T](room, f.op) }

func (f *foldOver[T]) add(room *reduce.Room, x unsafe.Pointer, n int) {
	reduce.Resume[T](room).Add(unsafe.Slice((*T)(x), n))
}

func (f *foldOver[T]) end(room *reduce.Room, dst unsafe.Pointer, row int) {
	copy(unsafe.Slice((*T)(dst), (row+1)*ir.FoldColumns)[row*ir.FoldColumns:], reduce.Resume[T](room).Row())
}
