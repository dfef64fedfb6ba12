// Package isa chooses the instruction set that kernels run on.
package isa

import (
	"os"
	"strings"

	"github.com/devmath-go/devmath/internal/kernels/race"
)

// A Level is an instruction set.
type Level uint8

// The levels. Generic is portable Go.
const (
	Generic Level = iota
	AVX2
	AVX512
	NEON
)

// String returns the level's name, as DEVMATH_ISA spells it.
func (l Level) String() string { return [...]string{"generic", "avx2", "avx512", "neon"}[l] }

// Active is the level in use. Only tests and benchmarks change it, while no kernel runs.
var Active = choose(os.Getenv("DEVMATH_ISA"), Available())

// Short is the most elements of a direct call.
const Short = 1024

// Direct reports whether the kernel of an x86 level may be called at once on so many elements.
// Any other call goes through package dispatch, which also tells the race detector of it.
//
// It is generic only so that its body can be inlined in whatever package instantiates a caller.
func Direct[_ any](level Level, count int) bool {
	return hasX86 && !race.Enabled && count <= Short && Active == level
}

// StreamFrom is the size in bytes of an output that no cache would keep. Only tests change it.
var StreamFrom = 32 << 20

// Streams reports whether an output of so many bytes is written past the cache.
func Streams(bytes int) bool { return bytes >= StreamFrom && (Active == AVX2 || Active == AVX512) }

// choose returns the requested level, or else the best, which is the last. It warns of a request that it cannot meet.
func choose(requested string, available []Level) Level {
	best := available[len(available)-1]
	var names []string
	for _, l := range available {
		if l.String() == requested {
			return l
		}
		names = append(names, l.String())
	}
	if requested != "" {
		os.Stderr.WriteString("devmath: DEVMATH_ISA=" + requested + " is none of those that can run here (" + strings.Join(names, " ") + "); using " + best.String() + "\n")
	}
	return best
}
