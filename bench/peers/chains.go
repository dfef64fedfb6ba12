//go:build cgo && linux && amd64

package peers

// #include "chains.h"
import "C"

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

const (
	chainKernels  = "dAdd dSub dMul dDiv dSqrt dLn dExp dCdfNorm dSin dCos dAsin sMul sExp sErf"
	chainFormulas = "BlackScholes GELU Softmax GreatCircle"
)

// Chain returns what repeats a formula of package examples as calls of MKL's
// high-accuracy kernels for AVX-512, or nil. Its arguments are the inputs, then the outputs.
func Chain(formula string, args []suite.Slice, rowLength int, level isa.Level, folder string) func(times int) {
	const highAccuracy = 2
	path := filepath.Join(folder, "libmkl_vml_avx512.so.3")
	if level != isa.AVX512 || symbol(path, "mkl_vml_kernel_SetMode") == nil {
		return nil
	}
	c := C.chain{setMode: symbol(path, "mkl_vml_kernel_SetMode"), mode: highAccuracy | keepSubnormalsIgnoreErrors, rowLength: C.long(rowLength)}
	for i, name := range strings.Fields(chainKernels) {
		c.mkl[i] = mklKernel(symbol(path, "mkl_vml_kernel_"+name+"_ttab"), highAccuracy)
	}
	n, number := args[0].Len(), slices.Index(strings.Fields(chainFormulas), formula)
	args = append(slices.Clone(args), suite.NewSlice(ir.Float64, 2*n))
	for i, s := range args {
		c.args[i] = C.uintptr_t(hostAddress(s))
	}
	return func(times int) {
		C.repeatChain(&c, C.int(number), C.long(n), C.long(times))
		runtime.KeepAlive(args)
	}
}
