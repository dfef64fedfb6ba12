package vector

import (
	"math/bits"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// A long table takes many permutes on a narrow machine. There, tables with one index are merged
// into one table of records, each as long as a granule. Every lane loads its record, and
// transposing the records gives a vector for each of the original tables.

// recordsOf returns, for each look-up that goes by records, the look-ups that are the fields of its record.
func recordsOf(k *ir.Kernel) map[*ir.Node][]*ir.Node {
	byIndex := map[*ir.Node][]*ir.Node{}
	for _, n := range k.Live() {
		if n.Op == ir.OpLookup && len(n.Table) == MaxRegisterTable {
			byIndex[n.Args[0]] = append(byIndex[n.Args[0]], n)
		}
	}
	records := map[*ir.Node][]*ir.Node{}
	for index, lookups := range byIndex {
		for fields := range slices.Chunk(lookups, GranuleBytes/index.Width.Bytes()) {
			if len(fields) == 1 && (len(lookups) == 1 || index.Width == ir.W32) {
				continue // permuting it is cheaper
			}
			for _, n := range fields {
				records[n] = fields
			}
		}
	}
	return records
}

// recordTable merges the tables of some look-ups. A record that has room left repeats its fields.
func recordTable(fields []*ir.Node) ir.Table {
	size := fields[0].Width.Bytes()
	var table []byte
	for at := 0; at < len(fields[0].Table); at += size {
		for i := range GranuleBytes / size {
			table = append(table, fields[i%len(fields)].Table[at:at+size]...)
		}
	}
	return ir.Table(table)
}

// lookUpField returns one field of the records that a vector of indexes names.
func lookUpField(records ir.Table, field int, index *ir.Node) *ir.Node {
	lanes := GranuleBytes / index.Width.Bytes()
	offsets := ir.And(ir.Shl(ir.Int{Node: index}, bits.TrailingZeros(GranuleBytes)), len(records)-GranuleBytes)

	// zipped interleaves the records of every stride-th lane from the first, and keeps the given part of them.
	var zipped func(first, stride, part int) *ir.Node
	zipped = func(first, stride, part int) *ir.Node {
		if stride == lanes {
			return ir.BuildWith(ir.Attrs{Op: OpLoadRecords, Index: first, Table: records}, ir.KindFloat, offsets.Node)
		}
		return pick(OpZipGranules, part%2, zipped(first, 2*stride, part/2), zipped(first+stride, 2*stride, part/2))
	}
	return zipped(0, 1, field)
}

// A LaneCache remembers which lanes of vectors of offsets are in general-purpose registers,
// as the next OpLoadRecords will want them again. A machine must empty it at a label.
type LaneCache []cachedLane // the last used last

type cachedLane struct {
	vector         *ir.Node
	lane, register int
}

// Find returns which of so many registers is for a lane of v, and whether it holds that lane already.
func (c *LaneCache) Find(v *ir.Node, lane, registers int) (register int, held bool) {
	i := slices.IndexFunc(*c, func(l cachedLane) bool { return l.vector == v && l.lane == lane })
	held, register = i >= 0, len(*c)
	if held || len(*c) == registers {
		i = max(i, 0) // the one that holds it, or else the one that was used longest ago
		register = (*c)[i].register
		*c = slices.Delete(*c, i, i+1)
	}
	*c = append(*c, cachedLane{v, lane, register})
	return register, held
}
