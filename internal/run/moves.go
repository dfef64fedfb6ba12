package run

import (
	"encoding/binary"
	"unsafe"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// The kernels that only move elements.

func bytesAt(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

// copying returns the kernel that copies elements of the given size.
func copying(size int) kernel.Func {
	return func(at []unsafe.Pointer, n int) { copy(bytesAt(at[0], n*size), bytesAt(at[1], n*size)) }
}

// filling returns the kernel that sets every element to a scalar.
func filling(e ir.Elem) kernel.Func {
	if in := (defs.Catalog{}).Fill().Instance(ir.Variant{T: e}); in != nil {
		return kernel.Fill(in.Name).Func
	}
	size := e.Size()
	return func(at []unsafe.Pointer, n int) { repeat(bytesAt(at[0], n*size), bytesAt(at[1], size)) }
}

// repeat fills dst with copies of pattern.
func repeat(dst, pattern []byte) {
	for done := copy(dst, pattern); done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}

// copyRows copies so many rows of a width, whose starts are a stride apart. All are in bytes.
func copyRows(dst, src unsafe.Pointer, dstStride, srcStride, rows, width int) {
	// A call of memmove would be most of the time of a short row. So it is one or two pieces, which may overlap.
	switch {
	case width > 128:
		for row := range rows {
			copy(bytesAt(unsafe.Add(dst, row*dstStride), width), bytesAt(unsafe.Add(src, row*srcStride), width))
		}
	case width > 32:
		for first := 0; first < width; first += 32 {
			at := min(first, width-32)
			copyEnds[[16]byte](unsafe.Add(dst, at), unsafe.Add(src, at), dstStride, srcStride, rows, 32)
		}
	case width > 16:
		copyEnds[[16]byte](dst, src, dstStride, srcStride, rows, width)
	case width > 8:
		copyEnds[[8]byte](dst, src, dstStride, srcStride, rows, width)
	case width >= 4:
		copyEnds[[4]byte](dst, src, dstStride, srcStride, rows, width)
	case width >= 2:
		copyEnds[[2]byte](dst, src, dstStride, srcStride, rows, width)
	default:
		copyEnds[[1]byte](dst, src, dstStride, srcStride, rows, width)
	}
}

// copyEnds is copyRows for rows that their first and last Piece cover.
//
// It is not inlined, so that its loop has the registers to itself.
//
//go:noinline
func copyEnds[Piece [1]byte | [2]byte | [4]byte | [8]byte | [16]byte](dst, src unsafe.Pointer, dstStride, srcStride, rows, width int) {
	last := width - int(unsafe.Sizeof(*new(Piece)))
	dstEnd, srcEnd := unsafe.Add(dst, last), unsafe.Add(src, last)
	for to, from := 0, 0; rows > 0; to, from, rows = to+dstStride, from+srcStride, rows-1 {
		*(*Piece)(unsafe.Add(dst, to)) = *(*Piece)(unsafe.Add(src, from))
		*(*Piece)(unsafe.Add(dstEnd, to)) = *(*Piece)(unsafe.Add(srcEnd, from))
	}
}

// longestSpread is the bytes in the longest row for which [spread] is faster than a call of a kernel for each.
const longestSpread = 256

// spreadSlack is how many bytes [spread] may write after the last row.
const spreadSlack = 31

// spread fills each of so many rows of dst with its own value. It stores 8 bytes at a time, and lets them
// run over into the next row, which is written later.
func spread(dst, values unsafe.Pointer, size, rows, columns int) {
	switch size {
	case 1:
		spreadWords(dst, unsafe.Slice((*uint8)(values), rows), 0x0101010101010101, columns)
	case 2:
		spreadWords(dst, unsafe.Slice((*uint16)(values), rows), 0x0001000100010001, 2*columns)
	case 4:
		spreadWords(dst, unsafe.Slice((*uint32)(values), rows), 0x0000000100000001, 4*columns)
	case 8:
		spreadWords(dst, unsafe.Slice((*uint64)(values), rows), 1, 8*columns)
	default:
		spreadPairs(unsafe.Slice((*[2]uint64)(dst), rows*columns), unsafe.Slice((*[2]uint64)(values), rows), columns)
	}
}

func spreadPairs(dst, values [][2]uint64, columns int) {
	for row, v := range values {
		for column := range columns {
			dst[row*columns+column] = v
		}
	}
}

// spreadWords takes the factor that repeats a value through a word, and the bytes in a row.
func spreadWords[T uint8 | uint16 | uint32 | uint64](dst unsafe.Pointer, values []T, repeats uint64, length int) {
	if length <= 16 {
		for row, v := range values {
			bytes, word := (*[16]byte)(unsafe.Add(dst, row*length)), uint64(v)*repeats
			binary.NativeEndian.PutUint64(bytes[0:], word)
			binary.NativeEndian.PutUint64(bytes[8:], word)
		}
		return
	}
	for row, v := range values {
		word := uint64(v) * repeats
		for at, end := row*length, (row+1)*length; at < end; at += 32 {
			bytes := (*[32]byte)(unsafe.Add(dst, at))
			binary.NativeEndian.PutUint64(bytes[0:], word)
			binary.NativeEndian.PutUint64(bytes[8:], word)
			binary.NativeEndian.PutUint64(bytes[16:], word)
			binary.NativeEndian.PutUint64(bytes[24:], word)
		}
	}
}
