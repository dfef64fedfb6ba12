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

// tile returns the start of tile i, as elements of type T.
func tile[T num.Float](w *workspace, i int) *T { return (*T)(unsafe.Pointer(&w.tiles[i])) }
