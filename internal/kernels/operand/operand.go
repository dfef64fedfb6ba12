// Package operand holds the rules for the arguments of a slice function.
package operand

import (
	"errors"
	"strconv"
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

// Slice is the inverse of [Of].
func Slice[T any](s Span) []T { return unsafe.Slice((*T)(s.Base), s.Len) }

// As returns the same memory as a slice of another type of the same size.
func As[To, From any](s []From) []To { return *(*[]To)(unsafe.Pointer(&s)) }

// Start returns the address of the first element, as another type of the same size.
func Start[To, From any](s []From) *To { return (*To)(unsafe.Pointer(unsafe.SliceData(s))) }

// At returns the address of element i of an array that starts at p.
func At[T any](p *T, i int) *T { return (*T)(unsafe.Add(unsafe.Pointer(p), i*int(unsafe.Sizeof(*p)))) }

// Apart reports whether the spans have one length and share no memory, as an
// output and any other argument must, unless that is an input with the very same span.
//
// It is generic only so that its body can be inlined in whatever package instantiates a caller.
func Apart[S Span](a, b S) bool {
	s, t := Span(a), Span(b)
	gap := uintptr(t.Base) + t.Offset - uintptr(s.Base) - s.Offset
	return s.Len == t.Len && gap >= uintptr(s.Len*s.Size) && -gap >= uintptr(s.Len*t.Size)
}

// Check returns the first fault in the arguments of a function, or nil. The outputs come first.
// Errors are made without package fmt, which every program that computes would otherwise link.
func Check(names []string, outputs int, spans ...Span) error {
	for i, out := range spans[:outputs] {
		for j := i + 1; j < len(spans); j++ {
			switch other := spans[j]; {
			case Apart(out, other) || j >= outputs && out == other:
			case out.Len != other.Len:
				return LengthsDiffer(names[i], out.Len, names[j], other.Len)
			case j < outputs:
				return errors.New("the outputs " + names[i] + " and " + names[j] + " overlap")
			default:
				return errors.New(names[i] + " overlaps " + names[j] + " without being the same slice")
			}
		}
	}
	return nil
}

// LengthsDiffer returns the error for two arguments that should have one length.
func LengthsDiffer(name string, length int, other string, otherLength int) error {
	return errors.New("lengths differ: " + name + " has " + strconv.Itoa(length) +
		" elements and " + other + " has " + strconv.Itoa(otherLength))
}

// NoKernel returns the error of a call that has no kernel: its mode is unknown, or its types do not go together.
func NoKernel(mode num.Rounding) error {
	if mode <= num.ToPositiveInf {
		return errors.New("the element types do not go together")
	}
	return errors.New("unknown rounding mode " + strconv.Itoa(int(mode)))
}

// In returns what a function panics with.
func In(function string, err error) string { return function + ": " + err.Error() }
