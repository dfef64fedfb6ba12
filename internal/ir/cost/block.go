package cost

import "github.com/devmath-go/devmath/internal/ir"

// BlockLimit returns the most instructions in a block of a kernel, given the usual limit of a machine.
func BlockLimit(k *ir.Kernel, usual int) int {
	if makesRandomBits(k) {
		return 2 * usual
	}
	return usual
}

// makesRandomBits reports whether a kernel only mixes integers by products. Such a one gains from a longer
// block: it is one long chain, its vectors share the work on their key, and they take few registers each.
func makesRandomBits(k *ir.Kernel) bool {
	return k.Has(ir.OpMulWide) && !k.Has(ir.OpAdd, ir.OpMul, ir.OpFMA, ir.OpSelect)
}

// InterleavingToTry returns the most vectors that a block, one step of a kernel's main loop, might compute
// side by side within a limit on its instructions. It is given the number that one vector takes.
func InterleavingToTry(k *ir.Kernel, single, limit int) int {
	if k.Compact {
		return 1
	}
	if makesRandomBits(k) {
		return 6
	}
	// The vectors of a block share their test for rare lanes, so each takes somewhat fewer.
	const most, sharedPercent = 4, 20
	return max(1, min(most, limit*100/(single*(100-sharedPercent))))
}

// WorthRestLoop reports whether a kernel, without its rare paths, should be written out once more for short
// slices. One with much to do gains little by that, and would add the most code.
func WorthRestLoop(k *ir.Kernel) bool {
	const much = 80
	return !k.Compact && !k.Has(ir.OpLoop) && Operations(k) < much
}

// Operations returns the number of a kernel's nodes that take an instruction on most machines.
func Operations(k *ir.Kernel) (count int) {
	for _, n := range k.Live() {
		if n.Op != ir.OpConst && n.Op != ir.OpBitcast && n.Op != ir.OpResult {
			count++
		}
	}
	return count
}

// VectorsToUnroll returns on how many vectors a kernel on rows may be written out
// without a loop. Beyond that, compiling takes too long, and the code no longer stays decoded in the core.
func VectorsToUnroll(k *ir.Kernel) int { return 320 / Operations(k) }

// A Pressure is a number of vector registers and of mask registers.
type Pressure struct{ Vectors, Masks int }

// NearlyFits reports whether a block that needs so many registers should run on a machine
// that has so many. A few spills cost less than waiting for the results of fewer vectors.
func NearlyFits(needs, has Pressure) bool {
	return 4*needs.Vectors <= 5*has.Vectors && needs.Masks <= 2*has.Masks
}

// PrefetchDistance returns how many bytes ahead a block should ask for its slices, which Intel's cores need, given
// its instructions for each cache line that it touches. In the cache, one with little to do has no load to spare.
func PrefetchDistance(instructionsPerLine int) int {
	if instructionsPerLine < 6 {
		return 0
	}
	return nearAhead
}

// nearAhead is how many bytes ahead a loop asks for an array that it goes on to use itself.
const nearAhead = 2048

// WorthStreaming reports whether such a block would gain from storing past
// the cache. One with much to do does not wait for memory anyway.
func WorthStreaming(instructionsPerLine int) bool { return instructionsPerLine < 32 }

// RootsOnMultipliers returns for how many of a block's vectors a square root of width w should be
// computed by multiplications. The multipliers would otherwise wait for the divider, above all
// on Intel's cores, unless the kernel has much other arithmetic for them.
func RootsOnMultipliers(k *ir.Kernel, w ir.Width, vectors int) int {
	const much = 16
	arithmetic := 0
	for _, n := range k.Live() {
		if n.Op == ir.OpAdd || n.Op == ir.OpSub || n.Op == ir.OpMul || n.Op == ir.OpFMA {
			arithmetic++
		}
	}
	switch {
	case w == ir.W32 && arithmetic == 0: // the divider takes half as long for these
		return vectors / 4
	case w == ir.W32:
		return 0
	case arithmetic == 0:
		return vectors / 2
	case k.Params[0].Elem == ir.Float32 && arithmetic < 2*much: // it has two roots for each vector that it stores
		return vectors / 2
	case arithmetic < much:
		return min(vectors/2, 1)
	}
	return 0
}

// MostUnrolledOperations returns up to how many operations straight-line Go reduces
// a short input faster than a vector kernel does, as measured on AVX2.
func MostUnrolledOperations(vector *ir.Kernel) int {
	operations := len(vector.Live())
	most := 56 + operations/3
	// A kernel that ends in a root is one long chain, of which the processor can overlap little with the next call.
	if vector.Has(ir.OpSqrt) {
		most += operations
	}
	return most
}
