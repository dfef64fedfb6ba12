package run

import (
	"unsafe"

	"github.com/devmath-go/devmath/internal/ir"
)

// A gatherer is the kernel of formula.GatherFunction in a tiled plan, for one type of index and one size of entry.
type gatherer func(dst, indexes, otherwise, table unsafe.Pointer, length uint64, n int)

type unsignedIndex interface {
	uint8 | uint16 | uint32 | uint64
}

func gathererOf(index ir.Elem, size int) gatherer {
	unsigned := gathererBy[uint64](size)
	switch index.Size() {
	case 1:
		unsigned = gathererBy[uint8](size)
	case 2:
		unsigned = gathererBy[uint16](size)
	case 4:
		unsigned = gathererBy[uint32](size)
	}
	if !index.Signed() {
		return unsigned
	}
	// A signed index reaches only so many entries. Taken as unsigned, a negative one lies beyond those.
	reach := uint64(1) << (8*index.Size() - 1)
	return func(dst, indexes, otherwise, table unsafe.Pointer, length uint64, n int) {
		unsigned(dst, indexes, otherwise, table, min(length, reach), n)
	}
}

func gathererBy[I unsignedIndex](size int) gatherer {
	switch size {
	case 1:
		return gatherEntries[I, uint8]
	case 2:
		return gatherEntries[I, uint16]
	case 4:
		return gatherEntries[I, uint32]
	case 8:
		return gatherEntries[I, uint64]
	}
	return gatherEntries[I, [2]uint64]
}

func gatherEntries[I unsignedIndex, T any](dst, indexes, otherwise, table unsafe.Pointer, length uint64, n int) {
	results, others := unsafe.Slice((*T)(dst), n), unsafe.Slice((*T)(otherwise), n)
	for i, index := range unsafe.Slice((*I)(indexes), n) {
		if uint64(index) < length {
			results[i] = *(*T)(unsafe.Add(table, uintptr(index)*unsafe.Sizeof(results[i])))
		} else {
			results[i] = others[i]
		}
	}
}

// gather computes a step that reads a table.
func (f *frame) gather(s *step, at []unsafe.Pointer, n int) error {
	dst, indexes, otherwise, address := at[0], at[1], at[2], at[3]
	length, onDevice := scalarAt(at[4], s.sizes[4]), f.memory.DeviceTables
	if onDevice == nil || !onDevice.Has(*(*uintptr)(address)) {
		s.gatherer(dst, indexes, otherwise, *(*unsafe.Pointer)(address), length, n)
		return nil
	}
	size := s.sizes[0]
	for i := range n {
		index, entry := s.index.Extend(scalarAt(unsafe.Add(indexes, i*s.sizes[1]), s.sizes[1])), bytesAt(unsafe.Add(dst, i*size), size)
		if index >= length {
			copy(entry, bytesAt(unsafe.Add(otherwise, i*size), size))
		} else if err := onDevice.Read(entry, *(*uintptr)(address), int(index)*size); err != nil {
			return err
		}
	}
	return nil
}
