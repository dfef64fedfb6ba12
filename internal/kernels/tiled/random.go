package tiled

import (
	"math/bits"
	"sync"
	"unsafe"

	"github.com/devmath-go/devmath/dispatch"
	"github.com/devmath-go/devmath/num"
)

// The functions here set dst to the random numbers from offset on.

// RandomBits reads the stream of a seed as integers.
func RandomBits[T uint32 | uint64](dst []T, seed, offset uint64) {
	draw(dst, seed, offset, func(tile unsafe.Pointer, count int) {
		if unsafe.Sizeof(dst[0]) == 4 {
			orderWords(tile, count)
		}
	})
}

// Uniform gives numbers in [0, 1).
func Uniform[T num.Float](dst []T, seed, offset uint64) {
	draw(dst, seed, offset, func(tile unsafe.Pointer, count int) {
		if unsafe.Sizeof(dst[0]) == 4 {
			orderWords(tile, count)
			dispatch.UniformF32((*float32)(tile), (*uint32)(tile), count)
		} else {
			dispatch.UniformF64((*float64)(tile), (*uint64)(tile), count)
		}
	})
}

// Normal gives standard normal numbers.
func Normal[T num.Float](dst []T, seed, offset uint64) {
	draw(dst, seed, offset, func(tile unsafe.Pointer, count int) {
		if unsafe.Sizeof(dst[0]) == 4 {
			dispatch.BoxMullerC64((*complex64)(tile), (*uint64)(tile), count/2)
		} else {
			dispatch.BoxMullerC128((*complex128)(tile), (*complex128)(tile), count/2)
		}
	})
}

const (
	blockBytes    = 16                   // that Philox gives for one counter
	blocksPerTile = length / 2 / 48 * 48 // whole steps of the kernels, of which the longest takes 48
)

// blockNumbers returns 0, 1, 2 and so on.
var blockNumbers = sync.OnceValue(func() *[blocksPerTile]uint64 {
	numbers := new([blocksPerTile]uint64)
	for i := range numbers {
		numbers[i] = uint64(i)
	}
	return numbers
})

// draw fills a tile with whole blocks of the stream, and has convert turn those into so many numbers, in place.
// The tile is a part of dst if the blocks fit that exactly. Otherwise those numbers that are wanted are copied from it.
func draw[T any](dst []T, seed, offset uint64, convert func(tile unsafe.Pointer, count int)) {
	w := borrow()
	defer w.release()
	perBlock := uint64(blockBytes / unsafe.Sizeof(dst[0]))
	perTile, spare := perBlock*blocksPerTile, unsafe.Pointer(tile[uint64](w))
	for len(dst) > 0 {
		// Within a tile the counter must not carry into its upper word. Then neither do the numbers wrap.
		skipped, beforeCarry := offset%perBlock, perBlock<<32-offset%(perBlock<<32)
		count := min(uint64(len(dst)), perTile-skipped, beforeCarry)
		blocks, at := (skipped+count+perBlock-1)/perBlock, unsafe.Pointer(&dst[0])
		if blocks*perBlock != count || uintptr(at)%unsafe.Alignof(complex128(0)) != 0 {
			at = spare
		}
		dispatch.PhiloxBlocksC128((*complex128)(at), &blockNumbers()[0], seed, offset/perBlock, int(blocks))
		convert(at, int(blocks*perBlock))
		if at == spare {
			copy(dst, unsafe.Slice((*T)(spare), skipped+count)[skipped:])
		}
		dst, offset = dst[count:], offset+count
	}
}

// orderWords puts so many words of a tile in the order of the stream. They were
// stored in pairs, the first as the low half, which a big-endian machine puts last.
func orderWords(tile unsafe.Pointer, count int) {
	if one := uint32(1); *(*byte)(unsafe.Pointer(&one)) == 1 {
		return
	}
	pairs := unsafe.Slice((*uint64)(tile), count/2)
	for i, pair := range pairs {
		pairs[i] = bits.RotateLeft64(pair, 32)
	}
}
