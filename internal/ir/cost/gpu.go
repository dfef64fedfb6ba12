package cost

import (
	"time"

	"github.com/devmath-go/devmath/internal/ir"
)

// The figures in this file were tuned on an NVIDIA H100.

// These decide only when a GPU is worth measuring beside the CPU.
const (
	GPULaunch  = 10 * time.Microsecond
	GPUCompile = 100 * time.Millisecond
)

// The bounds on one GPU kernel, beyond which a formula is faster as a chain of several.
const (
	// MostGPUOperations is there because the time to compile a kernel grows faster than its length.
	MostGPUOperations = 5000
	// GPUReductionOperations is about the length of a reduction: its trees, and the exchange between threads.
	GPUReductionOperations = 200
	// MostGPUTiers bounds the tiers of reductions, as each starts from the kernel's inputs again.
	MostGPUTiers = 6
)

// Batch returns how many elements a thread of an element-wise kernel should load before
// it computes: the fewest that keep enough bytes in flight, unless the code would be too long.
func Batch(k *ir.Kernel) int {
	const lightNodes, mostNodes = 24, 800
	nodes, bytes := len(k.Ordinary().Live()), 0
	for _, in := range k.Inputs() {
		bytes += in.Elem.Size()
	}
	enoughBytes := 64
	if nodes < lightNodes {
		enoughBytes = 16
	}
	batch, most := 1, 16
	if bytes == 0 || k.Inputs()[0].Elem.Width() == ir.W64 {
		most = 4
	}
	for batch*bytes < enoughBytes && batch < most && 2*batch*nodes <= mostNodes {
		batch *= 2
	}
	return batch
}

// The columns of a row that one thread of a formula should take.
const (
	// LongestFormulaBatch is the most that it loads before it computes.
	LongestFormulaBatch = 4
	// LeastReducedColumns is the fewest that repay the exchange between the threads of a reduction.
	LeastReducedColumns = 16
)

// FormulaBatch is like [Batch], for some steps of a formula, and a thread that takes so many columns.
func FormulaBatch(k *ir.Kernel, columns int) int {
	const mostNodes = 1600 // in the code of a batch
	batch, nodes := min(LongestFormulaBatch, columns), len(k.Ordinary().Live())
	for batch > 1 && batch*nodes > mostNodes {
		batch /= 2
	}
	return batch
}

// WorthTeamPerRow reports whether a team of threads should take each whole row. Otherwise the whole GPU takes one row after another.
func WorthTeamPerRow(rows, columns int) bool {
	// One block takes about as long for this many elements as the launches of a long row do.
	const columnsPerLaunch = 32 << 10
	return rows > 1 && columns/columnsPerLaunch < rows
}

// The elements that a team takes of a long row, in a pass that writes outputs and in one that reduces.
const (
	OutputSegment   = 1024
	ReducingSegment = 8192
)

// LeastFoldedFurther is the length from which a row on the device leaves so
// many partial results, in so little time, that they are worth a second kernel.
const LeastFoldedFurther = 4 << 20

// How Go slices travel, by the bytes of a job.
const (
	// Up to MostDirectBytes, a kernel works on pinned memory itself: copies would cost more than they save.
	MostDirectBytes = 64 << 10
	// Above LeastSplitBytes, a job is worth cutting into pieces whose copies and kernels overlap.
	LeastSplitBytes = 256 << 10
)
