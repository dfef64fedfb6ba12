package vector

import (
	"math/bits"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A long table takes many permutes on a narrow machine. There, tables with one index are laid
// side by side: each lane loads its row, and transposing the rows gives a vector for each table.

// RowBytes is the size of a row.
const RowBytes = 16

// rowMates returns, for each look-up that goes by rows, those that share its row.
func rowMates(k *ir.Kernel) map[*ir.Node][]*ir.Node {
	byIndex := map[*ir.Node][]*ir.Node{}
	for _, n := range k.Live() {
		if n.Op == ir.OpLookup && len(n.Table) == MaxRegisterTable {
			byIndex[n.Args[0]] = append(byIndex[n.Args[0]], n)
		}
	}
	mates := map[*ir.Node][]*ir.Node{}
	for index, lookups := range byIndex {
		for row := range slices.Chunk(lookups, RowBytes/index.Width.Bytes()) {
			if len(row) == 1 && (len(lookups) == 1 || index.Width == ir.W32) {
				continue // permuting it is cheaper
			}
			for _, n := range row {
				mates[n] = row
			}
		}
	}
	return mates
}

// byRows returns one vector of the look-up n.
func byRows(n *ir.Node, mates []*ir.Node, index *ir.Node) *ir.Node {
	w := n.Width
	entries, columns := n.Table.Len(w), RowBytes/w.Bytes()
	var table ir.Table
	for i := range entries * columns {
		table += ir.NewTable(w, mates[i%columns%len(mates)].Table.At(w, i/columns))
	}
	offsets := ir.And(ir.Shl(ir.Int{Node: index}, bits.TrailingZeros(RowBytes)), (entries-1)*RowBytes)

	// zipped interleaves the rows of every stride-th lane from the first, and keeps the given part of them.
	var zipped func(first, stride, part int) *ir.Node
	zipped = func(first, stride, part int) *ir.Node {
		if stride == columns {
			return index.Graph.Add(ir.Attrs{Op: OpRows, Type: n.Type, Imm: uint64(first), Table: table}, offsets.Node)
		}
		return ir.Build(OpZipRows, n.Kind, part%2, zipped(first, 2*stride, part/2), zipped(first+stride, 2*stride, part/2))
	}
	return zipped(0, 1, slices.Index(mates, n))
}

// HeldLanes remembers which lanes of vectors of offsets are in general-purpose
// registers, as the next rows will want them again. A label must empty it.
type HeldLanes []heldLane // the last used last

type heldLane struct {
	vector         *ir.Node
	lane, register int
}

// Find returns which of so many registers is for a lane of v, and whether it holds that already.
func (h *HeldLanes) Find(v *ir.Node, lane, registers int) (register int, held bool) {
	i := slices.IndexFunc(*h, func(l heldLane) bool { return l.vector == v && l.lane == lane })
	if register = len(*h); i >= 0 || register == registers {
		register = (*h)[max(i, 0)].register
		*h = slices.Delete(*h, max(i, 0), max(i, 0)+1)
	}
	*h = append(*h, heldLane{v, lane, register})
	return register, i >= 0
}
