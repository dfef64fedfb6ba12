package operand

import (
	"slices"
	"testing"

	"github.com/devmath-go/devmath/num"
)

func TestKindOf(t *testing.T) {
	type (
		texel  num.Float16
		weight num.BFloat16
		metres float64
	)
	got := []Kind{
		KindOf[num.Float16](), KindOf[texel](), KindOf[num.BFloat16](), KindOf[weight](),
		KindOf[float32](), KindOf[metres](), KindOf[int16](), KindOf[uint16](),
	}
	if want := []Kind{Float16, Float16, BFloat16, BFloat16, Float, Float, Signed, Unsigned}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
