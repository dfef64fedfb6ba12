package kernel

import (
	"unsafe"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/reduce"
)

// A Fold is a reduction of one type.
type Fold interface {
	// Each reduces every row of x to one element.
	Each(room *reduce.Room, dst, x unsafe.Pointer, rows, columns int)
	// These reduce a subtree, a tile at a time, to one line of dst, whose lines have ir.FoldColumns elements.
	Start(room *reduce.Room)
	Add(room *reduce.Room, x unsafe.Pointer, n int)
	End(room *reduce.Room, dst unsafe.Pointer, line int)
}

type foldOver[T reduce.Element] struct{ op reduce.Operation }

func (f *foldOver[T]) Each(room *reduce.Room, dst, x unsafe.Pointer, rows, columns int) {
	reduce.Each(room, f.op, unsafe.Slice((*T)(dst), rows), unsafe.Slice((*T)(x), rows*columns), columns)
}

func (f *foldOver[T]) Start(room *reduce.Room) { reduce.Start[T](room, f.op) }

func (f *foldOver[T]) Add(room *reduce.Room, x unsafe.Pointer, n int) {
	reduce.Resume[T](room).Add(unsafe.Slice((*T)(x), n))
}

func (f *foldOver[T]) End(room *reduce.Room, dst unsafe.Pointer, line int) {
	copy(unsafe.Slice((*T)(dst), (line+1)*ir.FoldColumns)[line*ir.FoldColumns:], reduce.Resume[T](room).Line())
}
