// Package operand holds the rules for the arguments of a slice function.
package operand

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/devmath-go/devmath/num"
)

// A Span is the memory of one argument. It starts at Base+Offset; device memory has no Base.
type Span struct {
	Base      unsafe.Pointer
	Offset    uintptr
	Len, Size int // in elements, and of one in bytes
}

// Of returns the span of a slice.
func Of[T any](s []T) Span {
	return Span{Base: unsafe.Pointer(unsafe.SliceData(s)), Len: len(s), Size: int(unsafe.Sizeof(s[0]))}
}

// As returns the same memory as a slice of another type of the same size.
func As[To, From any](s []From) []To { return *(*[]To)(unsafe.Pointer(&s)) }

// Apart reports whether the spans have one length and share no memory, as an
// output and any other argument must, unless that is an input with the very same span.
func (s Span) Apart(t Span) bool {
	gap := uintptr(t.Base) + t.Offset - uintptr(s.Base) - s.Offset
	return s.Len == t.Len && gap >= uintptr(s.Len*s.Size) && -gap >= uintptr(t.Len*t.Size)
}

// Check returns the first fault in the arguments of a function, or nil.
// The names have spaces between them. The outputs come first.
func Check(names string, outputs int, spans ...Span) error {
	for i, out := range spans[:outputs] {
		for j := i + 1; j < len(spans); j++ {
			other := spans[j]
			if out.Apart(other) || j >= outputs && out == other {
				continue
			}
			name := strings.Fields(names)
			switch {
			case out.Len != other.Len:
				return fmt.Errorf("lengths differ: %s has %d elements and %s has %d", name[i], out.Len, name[j], other.Len)
			case j < outputs:
				return fmt.Errorf("the outputs %s and %s overlap", name[i], name[j])
			}
			return fmt.Errorf("%s overlaps %s without being the same slice", name[i], name[j])
		}
	}
	return nil
}

// UnknownMode returns the error for a rounding mode that is none of the four.
func UnknownMode(mode num.Rounding) error { return fmt.Errorf("unknown rounding mode %d", mode) }

// In returns the error with the name of the function that found it.
func In(function string, err error) error { return fmt.Errorf("%s: %w", function, err) }
