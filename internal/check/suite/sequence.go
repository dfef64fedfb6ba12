package suite

import (
	"math"
	"regexp"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/vecmath"
)

// A Sequence is a function of the random family, for one type. Having no inputs, it is no [Kernel].
type Sequence struct {
	Function string
	Elem     ir.Elem
	// Draw calls vecmath.
	Draw func(dst Slice, seed, offset uint64)
}

// Sequences returns them all.
func Sequences() []Sequence {
	return []Sequence{
		{"RandomBits", ir.Uint32, drawing(vecmath.RandomBits)},
		{"Uniform", ir.Float32, drawing(vecmath.Uniform[float32])}, {"Uniform", ir.Float64, drawing(vecmath.Uniform[float64])},
		{"Normal", ir.Float32, drawing(vecmath.Normal[float32])}, {"Normal", ir.Float64, drawing(vecmath.Normal[float64])},
	}
}

func drawing[T any](draw func(dst []T, seed, offset uint64)) func(Slice, uint64, uint64) {
	return func(dst Slice, seed, offset uint64) { draw(View[T](dst), seed, offset) }
}

// MatchingSequences is [Matching] for the random family. A faulty pattern matches none.
func MatchingSequences(pattern string) []Sequence {
	matcher, err := regexp.Compile("(?i)^(" + pattern + ")$")
	return slices.DeleteFunc(Sequences(), func(s Sequence) bool {
		return err != nil || !matcher.MatchString(s.Function) && !matcher.MatchString("random")
	})
}

// Name returns that of its digest.
func (s Sequence) Name() string { return s.Function + s.Elem.Tag() }

// EdgeOffsets start at each place in a block. Then they start just before the
// number, and the counter for each size of number, passes 2**32, and before the numbers wrap.
var EdgeOffsets = []uint64{0, 1, 2, 3, 1<<32 - 7, 1<<33 - 50, 1<<34 - 13, 1<<63 - 21, math.MaxUint64 - 33}

// Digest returns that of some numbers, which draw must give.
func (s Sequence) Digest(draw func(dst Slice, seed, offset uint64)) string {
	var outputs []Slice
	r := Seeded(1)
	for _, offset := range EdgeOffsets {
		dst := NewSlice(s.Elem, 10007)
		draw(dst, r.Uint64(), offset)
		outputs = append(outputs, dst)
	}
	return Digest(outputs)
}
