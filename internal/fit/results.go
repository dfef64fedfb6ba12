package fit

import (
	_ "embed"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"sync"

	"github.com/devmath-go/devmath/internal/ir"
)

// packedResults has an entry for each recipe: the hash of its key in 8 bytes, the size
// of its numbers in 4, and the numbers in their own format. All are little-endian.
//
//go:embed results.bin
var packedResults []byte

// stored unpacks them on first use. A sync.OnceValue would be set up at start-up, and so link them into every program.
func stored() map[uint64]ir.Table {
	unpacked.once.Do(func() { unpacked.tables = unpack(packedResults) })
	return unpacked.tables
}

var unpacked struct {
	once   sync.Once
	tables map[uint64]ir.Table
}

// recording stands in for the stored results while [Record] runs.
var recording func(ir.Width, Recipe) []float64

// numbers returns the solution of a recipe.
func numbers(w ir.Width, r Recipe) []float64 {
	if recording != nil {
		return recording(w, r)
	}
	key := keyOf(w, r)
	table, ok := stored()[hashOf(key)]
	if !ok {
		panic("fit: no result for " + key + ": run go generate ./...")
	}
	values := make([]float64, table.Len(w))
	for i := range values {
		values[i] = w.Value(table.At(w, i))
	}
	return values
}

// keyOf returns all that a solution depends on.
func keyOf(w ir.Width, r Recipe) string { return fmt.Sprintf("float%d %v", w, r) }

func hashOf(key string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(key))
	return hash.Sum64()
}

func appendEntry(packed []byte, key string, w ir.Width, values []float64) []byte {
	packed = binary.LittleEndian.AppendUint64(packed, hashOf(key))
	packed = binary.LittleEndian.AppendUint32(packed, uint32(len(values)*w.Bytes()))
	for _, v := range values {
		packed = append(packed, ir.NewTable(w, w.Bits(v))...)
	}
	return packed
}

// unpack returns the numbers of each entry, by its hash.
func unpack(packed []byte) map[uint64]ir.Table {
	tables := map[uint64]ir.Table{}
	for len(packed) > 0 {
		hash, size, rest := binary.LittleEndian.Uint64(packed), binary.LittleEndian.Uint32(packed[8:]), packed[12:]
		tables[hash], packed = ir.Table(rest[:size]), rest[size:]
	}
	return tables
}
