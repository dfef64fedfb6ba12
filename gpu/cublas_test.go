//go:build cgo && linux

package gpu_test

import (
	"errors"
	"runtime"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/cublas"
	"github.com/devmath-go/devmath/internal/check/suite"
)

// A matrix product and a formula feed each other, in two buffers, and nothing waits between their turns.
// All the values are small whole numbers, so any order of addition gives the same product.
func TestTakingTurnsWithCuBLAS(t *testing.T) {
	dev := openReal(t)
	if dev.Info().Platform != "CUDA" {
		t.Skip("needs an NVIDIA GPU")
	}
	runtime.LockOSThread() // cuBLAS needs a CUDA context, and Open makes one current on this thread alone
	defer runtime.UnlockOSThread()
	blas, err := cublas.Open()
	if errors.Is(err, cublas.ErrAbsent) {
		t.Skip("needs cuBLAS:", err)
	}
	check(t, err)
	defer func() { check(t, blas.Close()) }()

	const n, turns = 384, 6
	reduce := expr.MustCompile(func(f *expr.Formula) {
		product := expr.Input[float32](f, "product")
		f.Output("x", expr.Mod(expr.Sub(expr.MaxOf(product), product), 7))
	})
	random, first, weights := suite.Seeded(1), make([]float32, n*n), make([]float32, n*n)
	for i := range first {
		first[i], weights[i] = float32(random.IntN(7)), float32(random.IntN(5)-2)
	}
	want := slices.Clone(first)
	for range turns {
		check(t, reduce.Run(t.Context(), expr.Slice("product", multiply(want, weights, n)), expr.Slice("x", want), expr.RowLength(n)))
	}

	stream := must(dev.NewStream())
	for name, c := range map[string]struct {
		ours   *gpu.Device
		theirs uintptr
	}{
		"one stream":                    {stream, stream.Handle()},
		"a stream and the default one":  {stream, 0},
		"the device and default stream": {dev, 0},
	} {
		x, w, product := must(gpu.Upload(dev, first)), must(gpu.Upload(dev, weights)), must(gpu.Alloc[float32](dev, n*n))
		check(t, blas.SetStream(c.theirs))
		for range turns {
			check(t, blas.Multiply(product.Pointer(), x.Pointer(), w.Pointer(), n))
			check(t, gpu.Run(t.Context(), c.ours, reduce, gpu.Bind("product", product), gpu.Bind("x", x), expr.RowLength(n)))
		}
		check(t, c.ours.Wait())
		if !slices.Equal(download(t, dev, x), want) {
			t.Errorf("on %s, the result differs from the CPU's", name)
		}
	}
}

func multiply(a, b []float32, n int) []float32 {
	product := make([]float32, n*n)
	for i, factor := range a {
		row := product[i/n*n:][:n]
		for column, v := range b[i%n*n:][:n] {
			row[column] += factor * v
		}
	}
	return product
}
