package vector

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"github.com/devmath-go/devmath/internal/ir"
)

// A fold sees its row as lines of ir.FoldColumns elements. It combines neighbouring lines in pairs, level
// by level, which takes whole vectors. It then combines the columns of the last line in the same way, which
// takes shuffles: to fill their vectors, that is done for all the rows of a step together.

// A folder reduces one value along the rows of a part, and stores the results.
type folder struct {
	*rowVectorizer
	fold     *ir.Reducer
	store    *ir.Node
	identity *ir.Node
	width    int // lanes in a vector
	together int // see [Target.linesTogether]

	line     []lane         // the elements of the present line, or of all packed rows
	next     int            // the next column of the present row
	waiting  [][][]*ir.Node // by vector of a line and by level: subtrees that have no partners yet
	lastLine [][]lane       // for each row that has been taken
	partials int            // how many have been stored
}

func newFolder(v *rowVectorizer, fold *ir.Reducer, store *ir.Node) *folder {
	identity := v.graph.Const(fold.Elem.Lane(), fold.Identity)
	return &folder{rowVectorizer: v, fold: fold, store: store, identity: identity, width: v.target.Lanes(store.Width), together: v.target.linesTogether(v.kernel)}
}

// add takes the next vector, which starts at the given element. It may overlap those before it.
func (f *folder) add(at unit, vector *ir.Node) {
	if f.part.packed {
		f.line = append(f.line, f.target.lanesOf(vector)...)
		return
	}
	for i, l := range f.target.lanesOf(vector) {
		if at.column+i != f.next {
			continue
		}
		f.line, f.next = append(f.line, l), f.next+1
		endOfRow := f.next == f.part.columns
		if len(f.line) == ir.FoldColumns || endOfRow {
			f.endLine()
		}
		switch {
		case !f.part.final && (endOfRow || f.next%foldSegment == 0):
			f.storePartials()
		case endOfRow:
			// The line is as long as the least power of two that holds its elements.
			length := min(ir.FoldColumns, 1<<bits.Len(uint(f.part.columns-1)))
			f.lastLine = append(f.lastLine, f.target.lanesOf(f.endLines()...)[:length])
		}
		if endOfRow {
			f.next = 0
		}
	}
}

// endLine combines the vectors of the present line with those of earlier ones, as far as those are complete.
func (f *folder) endLine() {
	for i, lanes := range slices.Collect(slices.Chunk(f.line, f.width)) {
		padding := f.target.lanesOf(f.identity)[len(lanes):]
		if i == len(f.waiting) {
			f.waiting = append(f.waiting, nil)
		}
		subtree := f.target.assemble(slices.Concat(lanes, padding))
		for level := 0; subtree != nil; level++ {
			if level == len(f.waiting[i]) {
				f.waiting[i] = append(f.waiting[i], nil)
			}
			neighbours := append(f.waiting[i][level], subtree)
			f.waiting[i][level], subtree = neighbours, nil
			if len(neighbours) == f.together {
				f.waiting[i][level], subtree = nil, f.fold.Combine(neighbours...)
			}
		}
	}
	f.line = nil
}

// endLines combines all that is waiting, and returns the vectors of the one line that is left.
func (f *folder) endLines() []*ir.Node {
	line := slices.Repeat([]*ir.Node{f.identity}, ir.FoldColumns/f.width)
	for i, levels := range f.waiting {
		var last []*ir.Node // what the lower levels have come to
		for _, neighbours := range levels {
			switch last = append(neighbours, last...); len(last) {
			case 2, 4:
				last = []*ir.Node{f.fold.Combine(last...)}
			case 3: // the third has no partner, and so moves up unchanged
				last = []*ir.Node{f.fold.Combine(f.fold.Combine(last[:2]...), last[2])}
			}
		}
		line[i] = last[0]
	}
	f.waiting = nil
	return line
}

func (f *folder) storePartials() {
	for _, vector := range f.endLines() {
		f.stores = append(f.stores, f.access(f.store, f.partials, vector))
		f.partials += f.width
	}
}

// finish combines the columns of each row's last line, and stores the results.
func (f *folder) finish() {
	if !f.part.final {
		return
	}
	rows := f.lastLine
	if f.part.packed {
		rows = slices.Collect(slices.Chunk(f.line, f.part.columns))
	}
	for len(rows[0]) > 1 {
		rows = f.combineNeighbours(rows)
	}
	for i, lanes := range slices.Collect(slices.Chunk(slices.Concat(rows...), f.width)) {
		results := f.fold.Finish(f.target.assemble(lanes))
		store := f.store.Attrs
		if store.Offset = i * f.width; len(lanes) < f.width {
			store.Op, store.Index = OpStoreFirst, len(lanes)
		}
		f.stores = append(f.stores, f.graph.Add(store, results))
	}
}

// combineNeighbours does one level of the trees of all the rows.
func (f *folder) combineNeighbours(rows [][]lane) [][]lane {
	type pair struct {
		left, right lane
		result      *lane
	}
	var pairs []pair
	next := make([][]lane, len(rows))
	for r, row := range rows {
		next[r] = make([]lane, (len(row)+1)/2)
		next[r][len(next[r])-1] = row[len(row)-1] // unless it has a partner
		for i := range len(row) / 2 {
			pairs = append(pairs, pair{row[2*i], row[2*i+1], &next[r][i]})
		}
	}

	perGranule := GranuleBytes / f.store.Width.Bytes()
	for batch := range slices.Chunk(pairs, f.width) {
		// The pairs may take the lanes in any order. This one lets rows whose
		// length is a power of two keep to the cheap shuffles, within granules or of whole ones.
		if bits.OnesCount(uint(len(rows[0]))) == 1 && len(batch) == f.width {
			sort.SliceStable(batch, func(i, j int) bool {
				a, b := batch[i], batch[j]
				return cmp.Or(cmp.Compare(a.left.number/perGranule, b.left.number/perGranule),
					cmp.Compare(a.left.vector.ID, b.left.vector.ID), cmp.Compare(a.left.number, b.left.number)) < 0
			})
		}
		left, right := make([]lane, len(batch)), make([]lane, len(batch))
		for i, p := range batch {
			left[i], right[i] = p.left, p.right
		}
		combined := f.fold.Combine(f.target.assemble(left), f.target.assemble(right))
		for i, p := range batch {
			*p.result = lane{combined, i}
		}
	}
	return next
}
