package ir

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/bits"
)

// A Table is the entries of a look-up, as little-endian bytes.
type Table string

// NewTable packs entries of width w.
func NewTable(w Width, entries ...uint64) Table {
	var data []byte
	for _, e := range entries {
		data = append(data, binary.LittleEndian.AppendUint64(nil, e)[:w.Bytes()]...)
	}
	return Table(data)
}

// Len returns the number of entries of width w.
func (t Table) Len(w Width) int { return len(t) / w.Bytes() }

// At returns entry i.
func (t Table) At(w Width, i int) uint64 {
	var entry [8]byte
	copy(entry[:w.Bytes()], t[i*w.Bytes():])
	return binary.LittleEndian.Uint64(entry[:])
}

// Name returns an identifier that depends on the contents alone.
func (t Table) Name() string {
	return fmt.Sprintf("table%08x", crc32.ChecksumIEEE([]byte(t)))
}

// Lookup returns entry i mod len(entries), where the length is a power of two.
// Up to 128 bytes of entries stay in registers; a longer table is much slower.
func Lookup(entries []float64, i Int) Float {
	if bits.OnesCount(uint(len(entries))) != 1 {
		panic(fmt.Sprintf("ir: a table of %d entries", len(entries)))
	}
	encoded := make([]uint64, len(entries))
	for j, e := range entries {
		encoded[j] = i.Width.Bits(e)
	}
	return LookupIn(NewTable(i.Width, encoded...), i)
}

// LookupIn is [Lookup] for entries that are given by their bits, and are as wide as i.
func LookupIn(t Table, i Int) Float {
	return Float{i.Graph.Add(Attrs{Op: OpLookup, Type: Type{KindFloat, i.Width}, Table: t}, i.Node)}
}
