package formula

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/devmath-go/devmath/internal/kernels/operand"
)

// An Array is where a port that is not Uniform has its values.
type Array struct {
	operand.Span
	Buffer Buffer // nil on the host
	// Stride is the elements from the start of one row to that of the next, or zero if nothing lies between rows.
	Stride int
	// First is the first value of a position, which has no memory.
	First int64

	statedStride int // as it was given, or zero
}

// From returns the array without its first so many elements.
func (a Array) From(first int) Array {
	a.Skip(first)
	return a
}

// Skip is From in place, which is several times as fast.
func (a *Array) Skip(first int) {
	if a.Len -= first; a.Base != nil {
		a.Base = unsafe.Add(a.Base, first*a.Size)
	} else {
		a.Offset += uintptr(first * a.Size)
	}
}

// A Memory is what graphs read and write.
type Memory struct {
	Arrays        []Array // by port
	Cells         []Cell  // by port, for those that are Uniform
	Rows, Columns int
	InPlace       bool // whether an output is also an input
	Strided       bool // whether any array has a Stride
	// DeviceTables is set while a GPU computes a run that has such tables.
	DeviceTables DeviceTables
}

// Elements returns how many there are. With no array of them, that may be more than an int holds.
func (m *Memory) Elements() int64 { return int64(m.Rows) * int64(m.Columns) }

// Start returns where the array of a port, of the given shape, has its value for a row and a column. For a position, it returns that value.
func (m *Memory) Start(port int, s Shape, row, column int) int64 {
	a := &m.Arrays[port]
	if s == PerElement {
		return a.First + int64(row)*int64(cmp.Or(a.Stride, m.Columns)) + int64(column)
	}
	return a.First + int64(m.Index(s, row, column))
}

// Index returns where an array of the given shape, with no stride, has its value for a row and a column.
func (m *Memory) Index(s Shape, row, column int) int {
	switch s {
	case PerElement:
		return row*m.Columns + column
	case PerColumn:
		return column
	case PerRow:
		return row
	}
	return 0
}

// A RowMemory is the memory for the passes of one row after another: that of a binding, with
// temporaries of its own. The passes find the inputs and outputs that have one value for each row in cells.
type RowMemory struct {
	Memory
	program     *Program
	temporaries []uint64
}

// Reset readies m for the rows of a binding. It returns how many bytes the temporaries
// that are as long as a row need. They have no memory until they are placed.
func (m *RowMemory) Reset(b *Binding) (bytes int) {
	ports := b.Program.passPorts
	m.program, m.Rows, m.Columns, m.InPlace, m.Strided = b.Program, b.Rows, b.Columns, b.InPlace, b.Strided
	m.Arrays, m.Cells = slices.Grow(m.Arrays[:0], len(ports))[:len(ports)], slices.Grow(m.Cells[:0], len(ports))[:len(ports)]
	m.DeviceTables = b.DeviceTables
	copy(m.Arrays, b.Arrays)
	copy(m.Cells, b.Cells)
	for i := len(b.Cells); i < len(ports); i++ {
		const alignment = 256
		if size := ports[i].Elem.Size(); ports[i].Shape != Uniform {
			m.Arrays[i] = Array{Span: operand.Span{Offset: uintptr(bytes), Len: m.Columns, Size: size}}
			bytes += (m.Columns*size/alignment + 1) * alignment
		}
	}
	return bytes
}

// PlaceOnHost gives the temporaries so many bytes of Go's memory, which is kept for later runs.
func (m *RowMemory) PlaceOnHost(bytes int) {
	if bytes > 8*len(m.temporaries) {
		m.temporaries = make([]uint64, bytes/8)
	}
	m.eachTemporary(func(a *Array) { a.Base, a.Offset = unsafe.Pointer(&m.temporaries[a.Offset/8]), 0 })
}

// PlaceOnDevice puts the temporaries in a buffer.
func (m *RowMemory) PlaceOnDevice(buffer Buffer, address uintptr) {
	m.eachTemporary(func(a *Array) { a.Buffer, a.Offset = buffer, address+a.Offset })
}

func (m *RowMemory) eachTemporary(place func(*Array)) {
	for i := len(m.program.Body.Ports); i < len(m.Arrays); i++ {
		if m.program.passPorts[i].Shape != Uniform {
			place(&m.Arrays[i])
		}
	}
}

// Load copies a row's number, and its values of the inputs on the host, into their cells.
func (m *RowMemory) Load(row int) {
	for _, port := range m.program.index.positions {
		if p := &m.program.Ports[port]; p.Shape == PerRow {
			m.Cells[port] = CellOfBits(p.Elem, uint64(m.Start(port, PerRow, row, 0)))
		}
	}
	m.eachOfRow(m.program.index.inputs, row, func(cell, element []byte) { copy(cell, element) })
}

// Store copies a row's values of the outputs on the host from their cells.
func (m *RowMemory) Store(row int) {
	m.eachOfRow(m.program.index.outputs, row, func(cell, element []byte) { copy(element, cell) })
}

func (m *RowMemory) eachOfRow(ports []int, row int, move func(cell, element []byte)) {
	for _, port := range ports {
		if a := &m.Arrays[port]; m.program.Ports[port].Shape == PerRow && a.Buffer == nil {
			cell, element := unsafe.Pointer(&m.Cells[port]), unsafe.Add(a.Base, row*a.Size)
			move(unsafe.Slice((*byte)(cell), a.Size), unsafe.Slice((*byte)(element), a.Size))
		}
	}
}
