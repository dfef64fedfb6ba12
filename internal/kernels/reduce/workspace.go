package reduce

import (
	"sync"
	"unsafe"

	"github.com/devmath-go/devmath/num"
)

// tileLength is how many terms of a composite are made at once.
const tileLength = 1024

// A workspace is pooled, as clearing one costs more than most calls.
type workspace struct {
	tiles [3][tileLength]float64
	trees [3]Room
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func borrow() *workspace { return workspaces.Get().(*workspace) }

func (w *workspace) release() { workspaces.Put(w) }

func treeOf[T num.Float](w *workspace, i int, op Operation) *Tree[T] {
	return Start[T](&w.trees[i], op)
}

func tileOf[T num.Float](w *workspace, i, length int) []T {
	return (*[tileLength]T)(unsafe.Pointer(&w.tiles[i]))[:length]
}
