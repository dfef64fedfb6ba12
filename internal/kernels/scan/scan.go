// Package scan computes running sums, in the one order that every back end keeps.
//
// # The order
//
// Picture a complete binary tree over the elements, in which each node is the rounded sum of its two children.
// Running sum i is the root of that tree when every element after i is replaced by zero.
//
// So it depends on no later element, and each element passes through at most ⌈log₂(i+1)⌉ roundings on its way
// to the root. Sums i-1 and i come from trees that differ in one leaf, which is 0 in the first and x[i] in the second.
// A rounded sum never falls when one of its terms rises. So if x[i] ≥ 0, no node on the way from that leaf to
// the root falls, and sum i is at least sum i-1. If x[i] is zero, the trees are the same, and so are the sums.
//
// # Computing it
//
// On the way from leaf i to the root, a right sibling is zero, and a left sibling is a complete subtree.
// There is one of those for each 1 among the bits of i. Their totals are the carries of i, and
// sum i is x[i] plus each carry in turn, that of the smallest subtree first.
//
// A block whose length is a power of two, and which starts at a multiple of that length, is a subtree. So it can be
// scanned by itself, and then have the carries of its start added to every element. Within a block that rule, applied
// to its halves and to theirs, is Sklansky's parallel scan. Each back end picks its own blocks, with the same bits.
//
// Vectors add +0 in the lanes that have nothing to add, which changes only a -0. To agree with them, all back
// ends add +0 to the first element, and then no sum is -0.
package scan

import (
	"math/bits"
	"unsafe"

	"github.com/devmath-go/devmath/dispatch"
	"github.com/devmath-go/devmath/num"
)

// A State is what a scan knows of the elements so far. The zero value has seen none.
type State[T num.Float] struct {
	// stack grows from its end towards its start, and holds the carries of the next element.
	stack [mostCarries]T
	count uint64 // of the elements
}

const mostCarries = 48

// Room is memory for a State of either type.
type Room State[float64]

// Start returns a state in r that has seen no elements.
func Start[T num.Float](r *Room) *State[T] {
	s := Resume[T](r)
	s.count = 0
	return s
}

// Resume returns the state that was started in r.
func Resume[T num.Float](r *Room) *State[T] { return (*State[T])(unsafe.Pointer(r)) }

// Carries returns what must be added to the next element, in order.
func (s *State[T]) Carries() []T { return s.stack[s.top():] }

func (s *State[T]) top() int { return mostCarries - bits.OnesCount64(s.count) }

// Skip passes over the next subtree, given its length and its total.
func (s *State[T]) Skip(length int, total T) {
	top := s.top() - 1
	s.stack[top] = total
	s.advance(length, top)
}

// advance counts elements whose totals have been pushed, up to the given top. It joins the subtrees that they complete.
func (s *State[T]) advance(length, top int) {
	s.count += uint64(length)
	for end := s.top(); top < end; top++ {
		s.stack[top+1] += s.stack[top]
	}
}

// CumSum is a whole scan, of count elements.
func CumSum[T num.Float](dst, x *T, count int) {
	var s State[T]
	s.Add(unsafe.Slice(dst, count), unsafe.Slice(x, count))
}

// Each scans every row of x, of the given length.
func Each[T num.Float](r *Room, dst, x []T, length int) {
	for first := 0; first < len(x); first += length {
		Start[T](r).Add(dst[first:first+length], x[first:first+length])
	}
}

// Add sets dst, which may be x, to the next running sums. All calls but the last must take a multiple of 128 elements.
func (s *State[T]) Add(dst, x []T) {
	// Below this length, plain Go is done before a padded block would be.
	const leastPadded = 20
	block := dispatch.ScanBlockBytes() / int(unsafe.Sizeof(x[0]))
	for len(x) > 0 {
		// A piece must not pass the end of the largest subtree that starts with it.
		length := min(len(x), 1<<bits.TrailingZeros64(s.count|dispatch.LongestScan))
		switch {
		case block == 0 || length < min(block, leastPadded):
			s.addInGo(dst[:length], x[:length])
		case length < block:
			s.addPadded(dst[:length], x[:length], block)
		default:
			length &= -block
			s.addBlocks(&dst[0], &x[0], length)
		}
		// A sum is NaN only if the total of some complete subtree is NaN or infinite, and then no later sum is finite.
		if last := dst[length-1]; last-last != 0 {
			makeNaNsCanonical(dst[:length])
		}
		dst, x = dst[length:], x[length:]
	}
}

// addBlocks has a kernel take whole blocks. That leaves the totals of its own subtrees on the stack.
func (s *State[T]) addBlocks(dst, x *T, length int) {
	top := s.top()
	carries := unsafe.Add(unsafe.Pointer(&s.stack), uintptr(top)*unsafe.Sizeof(*x))
	if unsafe.Sizeof(*x) == 4 {
		dispatch.CumSumF32((*float32)(unsafe.Pointer(dst)), (*float32)(unsafe.Pointer(x)), (*float32)(carries), mostCarries-top, length)
	} else {
		dispatch.CumSumF64((*float64)(unsafe.Pointer(dst)), (*float64)(unsafe.Pointer(x)), (*float64)(carries), mostCarries-top, length)
	}
	s.advance(length, top-bits.OnesCount(uint(length)))
}

// addPadded takes the last elements, which do not fill a block.
func (s *State[T]) addPadded(dst, x []T, block int) {
	const longestBlockBytes = 512
	var room [longestBlockBytes / 8]float64
	padded := unsafe.Slice((*T)(unsafe.Pointer(&room)), block)
	copy(padded, x)
	s.addBlocks(&padded[0], &padded[0], block)
	copy(dst, padded)
}

// addInGo takes blocks of 8 elements, and then single ones.
func (s *State[T]) addInGo(dst, x []T) {
	for ; len(x) >= 8; dst, x = dst[8:], x[8:] {
		a, b, c, d, e, f, g, h := x[0]+0, x[1], x[2], x[3], x[4], x[5], x[6], x[7]
		b, d, f, h = a+b, c+d, e+f, g+h
		c, d, g, h = b+c, b+d, f+g, f+h
		e, f, g, h = d+e, d+f, d+g, d+h
		total := h
		for _, carry := range s.Carries() {
			a, b, c, d, e, f, g, h = carry+a, carry+b, carry+c, carry+d, carry+e, carry+f, carry+g, carry+h
		}
		*(*[8]T)(dst) = [8]T{a, b, c, d, e, f, g, h}
		s.Skip(8, total)
	}
	for i, element := range x {
		element += 0
		sum := element
		for _, carry := range s.Carries() {
			sum += carry
		}
		dst[i] = sum
		s.Skip(1, element)
	}
}

// makeNaNsCanonical adds +0 to sums, which changes nothing else, as none of them is -0.
func makeNaNsCanonical[T num.Float](sums []T) {
	if first := unsafe.Pointer(&sums[0]); unsafe.Sizeof(sums[0]) == 4 {
		dispatch.AddScalarF32((*float32)(first), (*float32)(first), 0, len(sums))
	} else {
		dispatch.AddScalarF64((*float64)(first), (*float64)(first), 0, len(sums))
	}
}
