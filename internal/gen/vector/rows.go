package vector

import (
	"math/bits"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A float64 table of 16 entries takes many permutes on a narrow machine. There, two tables with one index
// are laid side by side: each lane loads its row of two, and interleaving gives a vector for each table.

// RowBytes is the size of a row.
const RowBytes = 16

// rowMates returns, for each look-up that goes by rows, the two that share its row.
func rowMates(k *ir.Kernel) map[*ir.Node][2]*ir.Node {
	byIndex := map[*ir.Node][]*ir.Node{}
	for _, n := range k.Live() {
		if n.Op == ir.OpLookup && n.Width == ir.W64 && len(n.Table) == MaxRegisterTable {
			byIndex[n.Args[0]] = append(byIndex[n.Args[0]], n)
		}
	}
	mates := map[*ir.Node][2]*ir.Node{}
	for _, lookups := range byIndex {
		for i, n := range lookups {
			if len(lookups) > 1 {
				mates[n] = [2]*ir.Node{lookups[i&^1], lookups[min(i|1, len(lookups)-1)]}
			}
		}
	}
	return mates
}

// byRows returns one vector of the look-up n.
func byRows(n *ir.Node, mates [2]*ir.Node, index *ir.Node) *ir.Node {
	entries := n.Table.Len(ir.W64)
	var table ir.Table
	for i := range entries {
		table += ir.NewTable(ir.W64, mates[0].Table.At(ir.W64, i), mates[1].Table.At(ir.W64, i))
	}
	offsets := ir.And(ir.Shl(ir.Int{Node: index}, bits.TrailingZeros(RowBytes)), (entries-1)*RowBytes)
	rows := func(lane uint64) *ir.Node {
		return index.Graph.Add(ir.Attrs{Op: OpRows, Type: n.Type, Imm: lane, Table: table}, offsets.Node)
	}
	return ir.Build(OpZipRows, n.Kind, slices.Index(mates[:], n), rows(0), rows(1))
}
