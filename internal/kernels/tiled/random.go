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
	blockBytes    = 16 // that Philox gives for one counter
	blocksPerTile = length / 2
)

// blockNumbers returns 0, 1, 2 and so on.
var blockNumbers = sync.OnceValue(func() *[blocksPerTile]uint64 {
	numbers := new([blocksPerTile]uint64)
	for i := range numbers {
		numbers[i] = uint64(i)
	}
	return numbers
})

// draw fills a tile with whole blocks of the stream, has convert turn those into so many numbers in place, and copies out those that are wanted.
func draw[T any](dst []T, seed, offset uint64, convert func(tile unsafe.Pointer, count int)) {
	w := borrow()
	defer w.release()
	perBlock := uint64(blockBytes / unsafe.Sizeof(dst[0]))
	perTile, blocks := perBlock*blocksPerTile, unsafe.Pointer(tile[uint64](w))
	for len(dst) > 0 {
		// Tiles end at multiples of their length, so that none spans the place where the numbers start again, at 2**64.
		skipped := offset % perBlock
		count := min(uint64(len(dst)), perTile-offset%perTile)
		blockCount := (skipped + count + perBlock - 1) / perBlock
		dispatch.PhiloxBlocksC128((*complex128)(blocks), &blockNumbers()[0], seed, offset/perBlock, int(blockCount))
		convert(blocks, int(blockCount*perBlock))
		copy(dst, unsafe.Slice((*T)(blocks), skipped+count)[skipped:])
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
