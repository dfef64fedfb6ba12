package gpu

import (
	"math/bits"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// An alignment finds how many elements a kernel may load at once from some arrays.
type alignment struct {
	widest int
	starts uint64 // the "or" of where each starts in the memory, counted in its elements
}

func (a *alignment) add(address driver.Pointer, size int) {
	a.widest, a.starts = max(a.widest, size), a.starts|uint64(address)/uint64(size)
	if int(address)%size != 0 { // as complex numbers may be
		a.starts |= 1
	}
}

// addFlow is add for a flow. A lane's memory is aligned for any vector.
func (a *alignment) addFlow(f *flow) {
	if f.route == resident {
		a.add(f.address(0), f.Size)
	} else {
		a.add(0, f.Size)
	}
}

// vector returns the longest whose length divides a number, and on which every array starts.
// If one does not start on it, that is a single element, so that a slice at any offset needs only one more kernel.
func (a *alignment) vector(multiple int) int {
	vector := 1 << bits.TrailingZeros(uint(codegen.VectorLength(max(a.widest, 1))|multiple))
	if a.starts%uint64(vector) != 0 {
		return 1
	}
	return vector
}

// fitOfRows returns the fit of a kernel on whole rows.
func fitOfRows(rows, columns, vector int) codegen.Fit {
	if rows == 1 && columns <= cost.LongestSegment {
		return codegen.Fit{Vector: vector}
	}
	return codegen.RowsOf(columns, vector)
}
