//go:build cgo && linux && amd64

package peers

// #include "chains.h"
import "C"

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

const (
	chainKernels  = "dAdd dSub dMul dDiv dSqrt dLn dExp dCdfNorm dSin dCos dAsin sMul sExp sErf"
	chainFormulas = "BlackScholes GELU SoftmaxBF16/1024 GreatCircle"
)

// Chain returns what repeats a workload as calls of MKL's high-accuracy kernels for AVX-512.
// It returns nil if the folder lacks them, or chains.c the workload.
func Chain(d *workload.Data, level isa.Level, folder string) func(times int) {
	path := filepath.Join(folder, "libmkl_vml_avx512.so.3")
	number := slices.Index(strings.Fields(chainFormulas), d.Title())
	if number < 0 || folder == "" || level != isa.AVX512 || symbol(path, "mkl_vml_kernel_SetMode") == nil {
		return nil
	}
	c := C.chain{setMode: symbol(path, "mkl_vml_kernel_SetMode"), mode: mklHighAccuracy | keepSubnormalsIgnoreErrors, rowLength: C.long(d.Columns)}
	for i, name := range strings.Fields(chainKernels) {
		c.mkl[i] = mklKernel(symbol(path, "mkl_vml_kernel_"+name+"_ttab"), mklHighAccuracy)
	}
	args := append(slices.Clone(d.Slices), suite.NewSlice(ir.Float64, 2*d.N))
	for i, s := range args {
		c.args[i] = C.uintptr_t(hostAddress(s))
	}
	return func(times int) {
		C.repeatChain(&c, C.int(number), C.long(d.N), C.long(times))
		runtime.KeepAlive(args)
	}
}
