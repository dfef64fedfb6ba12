package tiled

import (
	"sync/atomic"
	"unsafe"

	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/num"
)

const entries = 1 << 16

// A table holds every result of a function from 16 bits to 16 bits, once calls have done enough work to pay for that.
// It is static, so that no call allocates, and the system gives it memory only when it is filled.
type table struct {
	full    atomic.Bool
	spent   atomic.Int64 // by the calls before that, in elements
	results [entries]uint16
}

const (
	// Most inputs of a table take rare paths, and its pages are new, so filling it costs as much as this many typical elements.
	fillCost = 8 * entries
	callCost = 64 // of a call on tiles, in elements
)

// NoTables keeps the functions from using their tables. Only tests set it.
var NoTables bool

// The lengths from which a fused kernel, and cheap kernels on tiles, are faster than a look-up.
const fusedFrom, tilesFrom = 32, 256

// beatsTable reports whether a call has the given length, on the given level of x86 or a better one.
func beatsTable(level isa.Level, length, count int) bool {
	return (isa.Active == level || isa.Active == isa.AVX512) && count >= length
}

// lookUp sets dst to f of x by the table of f, and reports whether it could.
func lookUp[T num.Half](t *table, f func(dst, x *T, count int), dst, x *T, count int) bool {
	if NoTables || !t.full.Load() && !fillIfDue(t, f, count) {
		return false
	}
	// Gather instructions are no faster than this.
	r, i := &t.results, 0
	for ; i+8 <= count; i += 8 {
		to, from := (*[8]uint16)(unsafe.Pointer(operand.At(dst, i))), (*[8]uint16)(unsafe.Pointer(operand.At(x, i)))
		to[0], to[1], to[2], to[3] = r[from[0]], r[from[1]], r[from[2]], r[from[3]]
		to[4], to[5], to[6], to[7] = r[from[4]], r[from[5]], r[from[6]], r[from[7]]
	}
	for ; i < count; i++ {
		*(*uint16)(unsafe.Pointer(operand.At(dst, i))) = r[*(*uint16)(unsafe.Pointer(operand.At(x, i)))]
	}
	return true
}

// fillIfDue counts a call, and reports whether that was the one to fill the table. No other waits for it:
// meanwhile they compute their results, as does the call of f here.
func fillIfDue[T num.Half](t *table, f func(dst, x *T, count int), count int) bool {
	work := int64(count) + callCost
	if spent := t.spent.Add(work); spent < fillCost || spent-work >= fillCost {
		return false
	}
	for i := range t.results {
		t.results[i] = uint16(i)
	}
	all := (*T)(unsafe.Pointer(&t.results))
	f(all, all, entries)
	t.full.Store(true)
	return true
}
