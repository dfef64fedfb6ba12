package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A rowVectorizer makes the straight code for a part of a kernel on rows.
type rowVectorizer struct {
	*vectorizer
	part   rowPart
	lanes  int
	folds  []*folder  // by output; nil for one that is no fold
	scans  []*scanner // likewise
	stores []*ir.Node
}

// A unit is the elements in one vector of the narrowest lanes. If rows are packed,
// its row is 0, and its columns count on through the rows that follow.
type unit struct{ row, column int }

// vectorizeRows is the pass vectorize for a kernel on rows.
func vectorizeRows(k *ir.Kernel, t *Target, part rowPart) *ir.Kernel {
	v := &rowVectorizer{vectorizer: newVectorizer(k, t, 0), part: part, lanes: t.narrowestLanes(k), folds: make([]*folder, len(k.Outputs()))}
	v.scans = make([]*scanner, len(k.Outputs()))
	for _, store := range k.Stores {
		if k.Params[store.Param].Scan {
			v.scans[store.Param] = newScanner(v.vectorizer, part, store.Width)
		}
		if fold := k.Params[store.Param].Fold; fold != nil {
			v.folds[store.Param] = newFolder(v, fold, store)
		}
	}
	live := k.Live()
	for _, batch := range v.batches() {
		v.elements = len(batch) * v.lanes
		v.paired = part.columns%(2*v.lanes) == 0 && v.canPair()
		for _, n := range live {
			switch n.Op {
			case ir.OpLoad:
				v.vectors[n.ID] = v.each(n.Width, func(i int) *ir.Node { return v.loadAt(n, batch, i) })
			case ir.OpStore:
				v.each(n.Width, func(i int) *ir.Node { return v.storeAt(n, batch, i) })
				if v.scans[n.Param] != nil {
					v.storeSums(n)
				}
			default:
				v.vectors[n.ID] = v.node(n)
			}
		}
	}
	for _, f := range v.folds {
		if f != nil {
			f.finish()
		}
	}
	return k.With(v.graph, nil, v.stores).After("vectorize").Rewrite("exact-products", fuseExactProducts)
}

// batches cuts the part into the units that go through the kernel side by side. A batch
// loads before it stores, so a unit that overlaps the one before shares its batch, to work in place.
func (v *rowVectorizer) batches() (batches [][]unit) {
	rows, columns := v.part.rows, v.part.columns
	if v.part.packed {
		rows, columns = 1, rows*columns
	}
	var batch []unit
	units := v.target.unitsSideBySide(v.kernel)
	for row := range rows {
		for column := 0; column < columns; column += v.lanes {
			overlaps := column+v.lanes > columns
			if len(batch) >= units && !overlaps {
				batches, batch = append(batches, batch), nil
			}
			batch = append(batch, unit{row, min(column, columns-v.lanes)})
		}
	}
	return append(batches, batch)
}

// canPair reports whether 16-bit elements can go two to a word, as in [inPairs]. A fold needs them in their order.
func (v *rowVectorizer) canPair() bool {
	return !v.part.packed && v.lanes == v.target.Lanes(ir.W32) && !slices.ContainsFunc(v.folds, func(f *folder) bool { return f != nil }) && inPairs(v.kernel)
}

// first returns the first element of vector i of a value.
func (v *rowVectorizer) first(n *ir.Node, batch []unit, i int) unit {
	lanes := v.target.Lanes(n.Width)
	u := batch[i*lanes/v.lanes]
	return unit{u.row, u.column + i*lanes%v.lanes}
}

// offset returns where a slice has the vector of a load or store that starts at an element.
func (v *rowVectorizer) offset(n *ir.Node, at unit) int {
	p := v.kernel.Params[n.Param]
	if p.Extent == ir.EachColumn {
		return at.column
	}
	return at.row*(v.part.columns+p.Gap) + at.column
}

func (v *rowVectorizer) loadAt(n *ir.Node, batch []unit, i int) *ir.Node {
	switch p, at := v.kernel.Params[n.Param], v.first(n, batch, i); {
	case p.Scalar:
		return v.splat(n, 0)
	case p.Extent == ir.EachRow && v.part.packed:
		return v.spread(n, at.column)
	case p.Extent == ir.EachRow:
		return v.splat(n, v.partOf(n, at.row))
	case p.Elem.Parts() == 2:
		return v.loadComplex(n, v.offset(n, at))
	case v.paired:
		return v.loadPaired(n, v.offset(n, v.first(n, batch, i&^1)), i%2)
	default:
		return v.access(n, v.offset(n, at))
	}
}

// partOf returns where a slice has what a load takes of an element, counted in parts.
func (v *rowVectorizer) partOf(n *ir.Node, element int) int {
	return element*v.kernel.Params[n.Param].Elem.Parts() + n.Offset
}

// spread returns, for a vector of packed rows that starts at the given element, each lane's value of its row.
func (v *rowVectorizer) spread(n *ir.Node, first int) *ir.Node {
	lanes := make([]lane, v.target.Lanes(n.Width))
	for i := range lanes {
		part := v.partOf(n, (first+i)/v.part.columns)
		lanes[i] = lane{v.access(n, part-part%len(lanes)), part % len(lanes)}
	}
	return v.target.assemble(lanes)
}

func (v *rowVectorizer) storeAt(n *ir.Node, batch []unit, i int) *ir.Node {
	switch at, values := v.first(n, batch, i), v.vectors[n.Args[0].ID]; {
	case v.folds[n.Param] != nil:
		v.folds[n.Param].add(at, values[i])
	case v.kernel.Params[n.Param].Elem.Parts() == 2:
		v.stores = append(v.stores, v.storeComplex(n, i, v.offset(n, at)))
	case v.scans[n.Param] != nil:
		v.scans[n.Param].add(at, values[i])
	case v.paired && i%2 == 1:
		v.stores = append(v.stores, v.storePaired(n, v.offset(n, v.first(n, batch, i-1)), values[i-1], values[i]))
	case !v.paired:
		v.stores = append(v.stores, v.access(n, v.offset(n, at), values[i]))
	}
	return nil
}
