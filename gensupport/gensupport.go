// Package gensupport serves the code that devmathgen writes. It is not for other use, and changes with that code.
package gensupport

import (
	"strings"

	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/kernels/race"
)

// Generated code names this constant. It is renamed when that code would no longer
// build, or would have other bits than the library, so that the compiler's error says what to do.
const RunGoGenerateToRegenerate_Form1_Revision3 = true

// The instruction sets.

func UsesAVX512() bool { return isa.Active == isa.AVX512 }
func UsesAVX2() bool   { return isa.Active == isa.AVX2 }
func UsesNEON() bool   { return isa.Active == isa.NEON }

// A Span is the memory of a slice.
type Span struct{ span operand.Span }

// Of returns that of s.
func Of[T any](s []T) Span { return Span{operand.Of(s)} }

// Check panics unless the slices of a function, its outputs first, keep to the rules of vecmath.
// Their names have spaces between them. It also shows them to the race detector.
func Check(function, names string, outputs int, slices ...Span) {
	spans := operand.As[operand.Span](slices)
	for i, s := range spans {
		for j, output := range spans[:min(i, outputs)] {
			if !operand.Apart(output, s) && (i < outputs || s != spans[j]) {
				panic(operand.In(function, operand.Check(strings.Fields(names), outputs, spans...)))
			}
		}
	}
	for i, s := range spans {
		if i < outputs {
			race.Write((*byte)(s.Base), s.Len*s.Size)
		} else {
			race.Read((*byte)(s.Base), s.Len*s.Size)
		}
	}
}

// Start returns the address of the first element of s, as another type of the same size.
func Start[To, From any](s []From) *To { return operand.Start[To](s) }

// PaddedLen returns the elements in the whole vectors that hold n, on any machine.
func PaddedLen(n int) int { return (n + 15) &^ 15 }

// Padded is like [Start], but if s does not fill its last vector, gives a copy in room that repeats its last element.
func Padded[To, From any](s []From, room []To) *To {
	n := PaddedLen(len(s))
	if n == len(s) {
		return Start[To](s)
	}
	for i := copy(room, As[To](s)); i < n; i++ {
		room[i] = room[i-1]
	}
	return &room[0]
}

// As returns s as a slice of another type of the same size.
func As[To, From any](s []From) []To { return operand.As[To](s) }

// Byte returns 1 or 0.
func Byte(truth bool) uint8 {
	if truth {
		return 1
	}
	return 0
}
