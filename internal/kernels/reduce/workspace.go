package reduce

import (
	"sync"
	"unsafe"

	"github.com/devmath-go/devmath/num"
)

// tileLength is how many elements one call of a kernel writes for each fold.
const tileLength = 512

// A workspace serves a pass with up to three folds. It is pooled, as clearing one costs more than most calls.
type workspace struct {
	tiles [3][tileLength]float64
	trees [3]Room
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func borrow() *workspace { return workspaces.Get().(*workspace) }

func (w *workspace) release() { workspaces.Put(w) }

// tile returns one of the tiles, as elements of type T.
func tile[T num.Float](w *workspace, i int) *[tileLength]T {
	return (*[tileLength]T)(unsafe.Pointer(&w.tiles[i]))
}
