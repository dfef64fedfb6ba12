package run

import (
	"cmp"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// A plan is the kernel calls that compute a graph on one tile. It never changes.
type plan struct {
	steps     []step
	operands  []place        // those of all the steps, one after another
	ports     []port         // those that the graph uses, its outputs first
	constants []formula.Cell // which every frame reads from here
	slots     int
	repeats   []int         // the ports that have a value for each column, unless the graph is a part of a row
	spares    []int         // the outputs that wait in a slot, in a run in place
	fills     []fill        // of the uniform values that steps take as slices
	folds     []kernel.Fold // if the graph is a part of a row: for each of its reductions
	results   []int         // the port of the graph for each of those
	trees     int           // that its reductions need
	scans     bool          // whether a step makes running sums
	// longestTile, if not zero, bounds the tile of a plan whose time the estimates cannot know.
	longestTile int
	counts      bool // whether a port is a position

	// Of a fused plan:
	fusedFor     variant
	inPlace      strides // the matrices whose rows its kernels take where they lie
	rowsPerStep  int     // the most that one of its kernels takes at a time
	repeatedRows int     // for how many rows the repeats are needed

	tile     int // elements, a power of two
	widest   int // the size of the largest element
	streamed int // the bytes of arrays for each element
	// Roughly, in nanoseconds for each element and each row:
	cost, rowCost float64
}

// A place is where a value is.
type place struct {
	kind  placeKind
	index int // among those of its kind
}

type placeKind uint8

const (
	inPort placeKind = iota
	inConstant
	inSlot // which has room for a tile
)

// A port is one of the graph's, as a plan uses it.
type port struct {
	index            int // in the graph
	shape            formula.Shape
	size             int
	operands         []int // those that are the port
	output, position bool
	// deadline is the step that first writes an output, or the last that reads an input.
	deadline int
}

// A fill is a slot that has one value in every element, and keeps it from tile to tile.
type fill struct {
	slot   int
	from   place // a constant, or a Uniform port
	kernel kernel.Func
}

// A step is one call, or one for each row.
type step struct {
	action      action
	shape       formula.Shape // of its elements
	first, end  int           // of its operands
	kernel      kernel.Func
	sizes       []int       // of the operands' elements
	takesScalar bool        // as its last operand
	worst       float64     // nanoseconds for an element, on the slowest inputs
	onTile      kernel.Func // for callByRow: if set, the kernel that takes the scalar as a slice
	native      *nativeCall
	loop        *loop
	gatherer    gatherer
	index       ir.Elem // for readTable
	fold        kernel.Fold
	scan        kernel.Scan
	tree        int // for foldPart
	sequence    kernel.Sequence
	position    int    // for drawSequence: the graph's port for the index of an element
	guard       *guard // for skipFallback
	ahead       lookahead
}

// An action is how a step calls its kernel or fold.
type action uint8

const (
	callOnce     action = iota
	callByRow           // its last input is a scalar that changes with the row; with onTile, a slot to spread that over follows
	spreadRows          // it repeats each value of its second operand along a row of its first
	foldRows            // from its second operand to its first
	foldPart            // from its only operand into a tree
	scanRows            // from its second operand to its first
	scanPart            // likewise, going on from the tile before
	drawSequence        // into its first operand, from the seed and the offset that follow
	skipFallback        // if its operand is finite in every row
	callNative
	callNativeByRow // as its kernel does not know the length of a row
	runLoop
	readTable
)

// direct reports whether there is one step, which needs no slot. Then a tile may have any length.
func (p *plan) direct() bool {
	return len(p.steps) == 1 && p.slots == 0 && len(p.repeats) == 0 && !p.counts && p.longestTile == 0
}

// setTile takes the length that suits the cache.
func (p *plan) setTile(elements int) { p.tile = min(elements, cmp.Or(p.longestTile, elements)) }

// tileRows returns how many whole rows make a tile.
func (p *plan) tileRows(m *formula.Memory) int {
	if m.Strided && m.Columns >= cost.ShortestRowInPlace {
		return 1
	}
	return rowsIn(p.tileLength(m), m.Columns, p.rowsPerStep)
}

// rowsIn returns the rows in so many elements, as a whole number of steps that is at least one.
func rowsIn(elements, columns, rowsPerStep int) int {
	return max(1, elements/(columns*rowsPerStep)) * rowsPerStep
}

// holdsRows reports whether a tile should be whole rows of the given length.
// To spare a reduction its passes, such a tile may be longer than usual.
func (p *plan) holdsRows(columns int) bool {
	if columns == p.fusedFor.columns || columns <= p.tile {
		return columns > 0
	}
	return (p.trees > 0 || p.scans) && columns <= cost.LongestWholeRow(p.slots+len(p.repeats)+len(p.spares), p.widest)
}
