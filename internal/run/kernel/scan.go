package kernel

import (
	"unsafe"

	"github.com/devmath-go/devmath/internal/kernels/scan"
	"github.com/devmath-go/devmath/num"
)

// A Scan makes the running sums of one type.
type Scan interface {
	// Each scans every row of x.
	Each(room *scan.Room, dst, x unsafe.Pointer, rows, columns int)
	// Add scans n elements of a long row, from the given column on. The tiles of a row must come in their order.
	Add(room *scan.Room, dst, x unsafe.Pointer, column, n int)
}

type scanOver[T num.Float] struct{}

func (scanOver[T]) Each(room *scan.Room, dst, x unsafe.Pointer, rows, columns int) {
	scan.Each(room, unsafe.Slice((*T)(dst), rows*columns), unsafe.Slice((*T)(x), rows*columns), columns)
}

func (scanOver[T]) Add(room *scan.Room, dst, x unsafe.Pointer, column, n int) {
	if column == 0 {
		scan.Start[T](room)
	}
	scan.Resume[T](room).Add(unsafe.Slice((*T)(dst), n), unsafe.Slice((*T)(x), n))
}
