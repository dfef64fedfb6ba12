package run

import (
	"math/bits"

	"github.com/devmath-go/devmath/internal/formula"
)

// A place is where a value is: in an argument, in a cell if it is uniform, or in a slot the size of a tile.
type place int32

// A plan is the kernel calls that compute a graph on one tile.
type plan struct {
	graph       *formula.Graph
	once, steps []step // for uniform values, and for each tile
	arrays      []array
	cells       []cell
	slots       []place
	places      int
	folds       []fold // of a part of a row: one for each output
	trees       int    // that its folds need

	widest   int // the size of the largest element
	streamed int // the bytes of arrays for each element
	tile     int // the elements in a tile, a power of two
	// Roughly, in nanoseconds for each element and each row:
	cost, rowCost float64
}

// An array is a port that the plan uses.
type array struct {
	formula.Port
	index, size int
	place       place
	// spare holds an output until the tile's inputs have been read, or the repeats of a column input.
	spare place
}

type cell struct {
	place place
	first formula.Cell
}

// An action is how a step calls its kernel or fold.
type action uint8

const (
	callOnce  action = iota
	callByRow        // its last operand is a scalar that changes with the row
	foldRows
	foldPart
)

type step struct {
	action   action
	shape    formula.Shape
	operands []place
	sizes    []int // of their elements
	kernel   kernel
	fold     fold
	tree     int // for foldPart
	ahead    lookahead
}

const shortestTile, longestTile = 256, 4096

// tileLength returns the most elements for which the values of neighbouring steps stay in the first cache.
func (p *plan) tileLength(outputs int) int {
	const cache = 64 << 10
	bytes := p.widest * (len(p.slots) - outputs + 2)
	return min(max(1<<bits.Len(uint(cache/bytes))/2, shortestTile), longestTile)
}
