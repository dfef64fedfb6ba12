package reduce

import (
	"slices"
	"strconv"
	"unsafe"

	"github.com/devmath-go/devmath/dispatch"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/num"
)

// These take the steps of their definitions, a tile at a time.

// Dot is vecmath.Dot.
func Dot[T num.Float](x, y []T) T {
	if len(x) != len(y) {
		panic("vecmath.Dot: lengths differ: x has " + strconv.Itoa(len(x)) + " elements and y has " + strconv.Itoa(len(y)))
	}
	w := borrow()
	defer w.release()
	sum := treeOf[T](w, 0, Sum)
	for i := 0; i < len(x); i += tileLength {
		end := min(i+tileLength, len(x))
		products := tileOf[T](w, 0, end-i)
		if unsafe.Sizeof(x[0]) == 4 {
			dispatch.MulF32(operand.Start[float32](products), operand.Start[float32](x[i:]), operand.Start[float32](y[i:]), end-i)
		} else {
			dispatch.MulF64(operand.Start[float64](products), operand.Start[float64](x[i:]), operand.Start[float64](y[i:]), end-i)
		}
		sum.Add(products)
	}
	return sum.Result()
}

// Norm is vecmath.Norm.
func Norm[T num.Float](x []T) T {
	norm, _ := norms(x)
	return norm
}

// Rnorm is vecmath.Rnorm.
func Rnorm[T num.Float](x []T) T {
	_, reciprocal := norms(x)
	return reciprocal
}

func norms[T num.Float](x []T) (norm, reciprocal T) {
	w := borrow()
	defer w.release()
	var results [2]T
	if unsafe.Sizeof(x[0]) == 4 {
		wideNorms(w, operand.As[float32](results[:]), operand.As[float32](x))
	} else {
		splitNorms(w, operand.As[float64](results[:]), operand.As[float64](x))
	}
	return results[0], results[1]
}

func wideNorms(w *workspace, results, x []float32) {
	squares := treeOf[float64](w, 0, Sum)
	for piece := range slices.Chunk(x, tileLength) {
		tile := tileOf[float64](w, 0, len(piece))
		dispatch.WideSquareF32(&tile[0], &piece[0], len(piece))
		squares.Add(tile)
	}
	sum, peak := squares.Result(), float32(0)
	if sum != sum { // only then does the peak matter
		peak = peakOf(w, x)
	}
	dispatch.WideRootF32(&results[0], &results[1], &sum, &peak, 1)
}

func splitNorms(w *workspace, results, x []float64) {
	peak := peakOf(w, x)
	coarse, fine, rest := treeOf[float64](w, 0, Sum), treeOf[float64](w, 1, Sum), treeOf[float64](w, 2, Sum)
	for piece := range slices.Chunk(x, tileLength) {
		part := func(i int) []float64 { return tileOf[float64](w, i, len(piece)) }
		dispatch.SplitSquareF64(&part(0)[0], &part(1)[0], &part(2)[0], &piece[0], peak, len(piece))
		coarse.Add(part(0))
		fine.Add(part(1))
		rest.Add(part(2))
	}
	dispatch.SplitRootF64(&results[0], &results[1], new(coarse.Result()), new(fine.Result()), new(rest.Result()), &peak, 1)
}

// peakOf returns the largest magnitude.
func peakOf[T num.Float](w *workspace, x []T) T {
	largest := treeOf[T](w, 0, MaxOf)
	for i := 0; i < len(x); i += tileLength {
		piece := x[i:min(i+tileLength, len(x))]
		tile := tileOf[T](w, 0, len(piece))
		if unsafe.Sizeof(x[0]) == 4 {
			dispatch.AbsF32(operand.Start[float32](tile), operand.Start[float32](piece), len(piece))
		} else {
			dispatch.AbsF64(operand.Start[float64](tile), operand.Start[float64](piece), len(piece))
		}
		largest.Add(tile)
	}
	return largest.Result()
}
