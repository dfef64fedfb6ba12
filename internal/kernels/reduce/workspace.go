package reduce

import (
	"sync"
	"unsafe"
)

// tileLength is how many elements one call of a kernel writes for each fold.
const tileLength = 512

// termsLength is how many terms of a tiled reduction are computed at a time.
const termsLength = 2048

// shortTerms is how many it computes on the stack, where that is quicker than a workspace and a tree.
const shortTerms = 64

// A workspace serves a pass with up to three folds. It is pooled, as clearing one costs more than most calls.
type workspace struct {
	tiles [3][termsLength]float64
	trees [3]Room
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func borrow() *workspace { return workspaces.Get().(*workspace) }

func (w *workspace) release() { workspaces.Put(w) }

// terms returns the start of one of the tiles, which has room for termsLength elements of type T.
func terms[T Element](w *workspace, i int) *T { return (*T)(unsafe.Pointer(&w.tiles[i])) }

// tile returns one of the tiles, as elements of type T.
func tile[T Element](w *workspace, i int) *[tileLength]T {
	return (*[tileLength]T)(unsafe.Pointer(&w.tiles[i]))
}
