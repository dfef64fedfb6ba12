package math

import (
	"math"

	"github.com/devmath-go/devmath/internal/kernels/portable"
)

// A wide is the sum of two words, which has about twice the precision of one.
// Every product here is in an FMA or a conversion, so that no compiler can fuse it.
type wide struct{ hi, lo float64 }

func (a wide) minus(b wide) wide {
	hi := a.hi - b.hi
	fromB := a.hi - hi
	return wide{hi, (a.hi - (hi + fromB)) + (fromB - b.hi) + (a.lo - b.lo)}
}

func (a wide) times(b wide) wide {
	hi := float64(a.hi * b.hi)
	return wide{hi, portable.FMA64(a.hi, b.lo, portable.FMA64(a.lo, b.hi, portable.FMA64(a.hi, b.hi, -hi)))}
}

func (a wide) scaled(b float64) wide {
	hi := float64(a.hi * b)
	return wide{hi, portable.FMA64(a.lo, b, portable.FMA64(a.hi, b, -hi))}
}

func (a wide) over(b wide) wide {
	hi := float64(a.hi / b.hi)
	return wide{hi, float64(portable.FMA64(-hi, b.lo, portable.FMA64(-hi, b.hi, a.hi)+a.lo) / b.hi)}
}

// rounded returns the nearest float64. The low word of an infinity means nothing.
func (a wide) rounded() float64 {
	if math.IsInf(a.hi, 0) {
		return a.hi
	}
	return a.hi + a.lo
}
