package suite

import (
	"encoding/binary"
	"unsafe"

	"github.com/devmath-go/devmath/internal/ir"
)

// A Slice is an argument of any element type.
type Slice struct {
	Elem  ir.Elem
	Bytes []byte
}

// NewSlice returns n zero elements that start on a cache line.
func NewSlice(e ir.Elem, n int) Slice {
	const line = 64
	bytes := make([]byte, n*e.Size()+line)
	start := int(-uintptr(unsafe.Pointer(&bytes[0])) % line)
	return Slice{e, bytes[start : start+n*e.Size()]}
}

// View returns the elements of s, whose type T must be.
func View[T any](s Slice) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(s.Bytes))), uintptr(len(s.Bytes))/unsafe.Sizeof(*new(T)))
}

// Len returns the number of elements.
func (s Slice) Len() int { return len(s.Bytes) / s.Elem.Size() }

// Cut returns elements i to j-1.
func (s Slice) Cut(i, j int) Slice { return Slice{s.Elem, s.Bytes[i*s.Elem.Size() : j*s.Elem.Size()]} }

// Cut returns elements i to j-1 of each slice.
func Cut(slices []Slice, i, j int) []Slice {
	cut := make([]Slice, len(slices))
	for n, s := range slices {
		cut[n] = s.Cut(i, j)
	}
	return cut
}

// part returns the bits of part i, counting through all elements.
func (s Slice) part(i int) uint64 { return s.sized(s.Elem.PartSize(), i) }

func (s Slice) sized(size, i int) uint64 {
	switch size {
	case 1:
		return uint64(s.Bytes[i])
	case 2:
		return uint64(binary.NativeEndian.Uint16(s.Bytes[2*i:]))
	case 4:
		return uint64(binary.NativeEndian.Uint32(s.Bytes[4*i:]))
	}
	return binary.NativeEndian.Uint64(s.Bytes[8*i:])
}

func (s Slice) setPart(i int, bits uint64) {
	switch s.Elem.PartSize() {
	case 1:
		s.Bytes[i] = byte(bits)
	case 2:
		binary.NativeEndian.PutUint16(s.Bytes[2*i:], uint16(bits))
	case 4:
		binary.NativeEndian.PutUint32(s.Bytes[4*i:], uint32(bits))
	default:
		binary.NativeEndian.PutUint64(s.Bytes[8*i:], bits)
	}
}

// At returns the bits of element i. Of complex elements, it counts and returns parts.
func (s Slice) At(i int) uint64 { return s.part(i) }

// Set is the inverse of [Slice.At].
func (s Slice) Set(i int, bits uint64) { s.setPart(i, bits) }

// CopyElement sets element i to element j of another slice.
func (s Slice) CopyElement(i int, from Slice, j int) {
	copy(s.Cut(i, i+1).Bytes, from.Cut(j, j+1).Bytes)
}

// NumParts returns the number of parts of all the elements.
func (s Slice) NumParts() int { return s.Len() * s.Elem.Parts() }

// ReadBits sets bits to those of the first parts.
func (s Slice) ReadBits(bits []uint64) {
	size := s.Elem.PartSize()
	for i := range bits {
		bits[i] = s.sized(size, i)
	}
}

// A Case is the bits of each part of one element of each input.
type Case []uint64

// Arguments returns the slices of a call, with the cases as its inputs.
func Arguments(params []ir.Param, cases []Case) []Slice {
	args := make([]Slice, len(params))
	column := 0
	for i, p := range params {
		args[i] = NewSlice(p.Elem, len(cases))
		for part := 0; part < p.Elem.Parts() && !p.Output; part++ {
			for j, c := range cases {
				args[i].setPart(j*p.Elem.Parts()+part, c[column])
			}
			column++
		}
	}
	return args
}

// Row returns the bits of each part of element i of the slices.
func Row(slices []Slice, i int) (bits []uint64) {
	for _, s := range slices {
		parts := s.Elem.Parts()
		for part := range parts {
			bits = append(bits, s.part(i*parts+part))
		}
	}
	return bits
}

// Run returns the outputs that call gives for the cases.
func (k Kernel) Run(call func([]Slice), cases []Case) []Slice {
	args := Arguments(k.Params, cases)
	call(args)
	return args[:len(k.Outputs())]
}

// Parts returns the element type that each part of the parameters belongs to.
func Parts(params []ir.Param) (elems []ir.Elem) {
	for _, p := range params {
		for range p.Elem.Parts() {
			elems = append(elems, p.Elem)
		}
	}
	return elems
}
