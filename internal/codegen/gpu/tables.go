package gpu

import (
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// placeTable returns where a table lies in the array of them all, to which it adds it if it is new.
func (t *thread) placeTable(table ir.Table) (offset int) {
	offset, known := t.tableOffset[table]
	if !known {
		// Tables are aligned so that none spans more cache lines than it must.
		padding := -len(t.tables) & (min(len(table), cacheLine) - 1)
		offset = len(t.tables) + padding
		t.tableOffset[table], t.tables = offset, append(append(t.tables, make([]byte, padding)...), table...)
	}
	return offset
}

// lookUp returns the entry of a table at an index, modulo its length.
func (t *thread) lookUp(table ir.Table, lane ir.Type, index value) value {
	offset, tables := t.placeTable(table), t.tablesAt
	if offset < t.sharedTableBytes {
		tables = t.sharedTablesAt
	}
	entry := ir.ByWidth(lane.Width, ir.Float32, ir.Float64)
	index = t.and(t.resize(index, ir.W32), t.int32(table.Len(lane.Width)-1))
	return t.load(always, lane, place{entry, t.advance(tables, entry, index), offset})
}

// shareTables has the first warp of the block copy the small tables of some kernels to shared memory, where
// look-ups do not queue behind the loads of elements. It must come before any look-up, and has a barrier.
func (t *team) shareTables(kernels ...*ir.Kernel) {
	for _, k := range kernels {
		for _, n := range k.Live() {
			if n.Op == ir.OpLookup && len(t.tables)+len(n.Table) <= cost.MostSharedTableBytes {
				t.placeTable(n.Table)
			}
		}
	}
	if len(t.tables) == 0 {
		return
	}
	t.tables = append(t.tables, make([]byte, -len(t.tables)&(vectorBytes-1))...)
	t.sharedTableBytes, t.sharedTablesAt = len(t.tables), t.sharedArray("sharedTables", len(t.tables))
	const stepBytes = warpSize * vectorBytes
	first := t.multiply(t.inBlock, t.int32(vectorBytes))
	for offset := 0; offset < len(t.tables); offset += stepBytes {
		t.when(t.less(first, t.int32(min(len(t.tables)-offset, stepBytes))), func() {
			v := t.newVector(ir.Uint32, vectorBytes/4, 0)
			t.loadVector(always, v, t.advance(t.tablesAt, ir.Uint8, first), offset)
			t.storeVector(always, v, t.advance(t.sharedTablesAt, ir.Uint8, first), offset)
		})
	}
	t.barrier()
}
