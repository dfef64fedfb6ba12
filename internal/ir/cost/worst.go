package cost

import (
	"math/bits"

	"github.com/devmath-go/devmath/internal/ir"
)

// LongestUninterrupted is how many nanoseconds, by the estimates below, kernels may run before the
// runtime can preempt them or a formula looks at its context. The aim is a millisecond; the
// rest is a margin for errors of the estimates, slower cores, and those that are slow on subnormals.
const LongestUninterrupted = 200e3

// A Worst is a kernel's time for one element, in nanoseconds, on inputs that take every rare path.
// BenchmarkSlowestInputs in package suite compares it with the measured time.
type Worst struct {
	Vector   float64 // with AVX2
	Portable float64
}

// WorstOf estimates the worst times of a kernel.
func WorstOf(k *ir.Kernel) Worst {
	const perByteInVector, perPortableOperation = 0.018, 1.0
	operations, bytes := count(k.Structure())
	return Worst{Vector: float64(bytes) * perByteInVector, Portable: float64(operations) * perPortableOperation}
}

// Piece returns the most elements, a power of two, that may run uninterrupted if each takes so many nanoseconds.
func Piece(worst float64) int {
	const fewest, most = 64, 1 << 20
	return 1 << (bits.Len(uint(min(max(LongestUninterrupted/worst, fewest), most))) - 1)
}

// CatalogPiece returns the most elements that go to a kernel's assembly at once. The estimate
// knows nothing of memory, so no piece is longer than what a cheap kernel needs to run at full speed.
func CatalogPiece(k *ir.Kernel) int {
	const longest = 8192
	return min(Piece(WorstOf(k).Vector), longest)
}

// mostRounds is that of any loop in the catalog.
const mostRounds = 6

// count returns the instructions of a program, and the sum of the sizes of their lanes.
func count(program []ir.Statement) (operations, bytes int) {
	for _, s := range program {
		inner, innerBytes := count(s.Body)
		if s.Op == ir.OpLoop {
			inner, innerBytes = inner*mostRounds, innerBytes*mostRounds
		}
		own := instructions(s.Op)
		operations, bytes = operations+own+inner, bytes+own*s.Width.Bytes()+innerBytes
	}
	return operations, bytes
}

// instructions returns roughly how many an operation takes where it has none of its own.
func instructions(op ir.Op) int {
	switch op {
	case ir.OpFetch: // which may miss every cache
		return 400
	case ir.OpFMARounded, ir.OpUDiv:
		return 120
	case ir.OpAddRounded, ir.OpMulRounded, ir.OpDivRounded, ir.OpSqrtRounded:
		return 30
	case ir.OpScale, ir.OpFromFloat16, ir.OpToFloat16:
		return 15
	case ir.OpExponent, ir.OpMantissa, ir.OpDiv, ir.OpSqrt, ir.OpIMul, ir.OpMulHigh:
		return 5
	}
	return 1
}
