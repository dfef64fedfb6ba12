//go:build cgo && linux && amd64

package peers

/*
#cgo CFLAGS: -O2
#cgo LDFLAGS: -ldl
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

void repeatSlices(void *f, void *setMode, unsigned mode, uintptr_t *a, int outputs, int inputs, long n, long times);
void repeatVectors512(void *f, uintptr_t *a, int outputs, int inputs, long bytes, long times);
void repeatVectors256(void *f, uintptr_t *a, int outputs, int inputs, long bytes, long times);
*/
import "C"

import (
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"unsafe"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// For returns the peers of a kernel that are at least as accurate as its bound asks, on the given
// instruction set. Their libraries are in folder, but for glibc's.
func For(k suite.Kernel, level isa.Level, folder string) (peers []Peer) {
	if level != isa.AVX512 && level != isa.AVX2 {
		return nil
	}
	for _, c := range candidates(k, level) {
		path := filepath.Join(folder, c.library)
		if c.library == libmvec {
			path = c.library
		}
		if f := symbol(path, c.symbol); f != nil {
			peers = append(peers, Peer{c.name, repeater(k, level, path, c, f)})
		}
	}
	if k.Function.MaxULP <= 0.5 {
		peers = slices.DeleteFunc(peers, func(p Peer) bool { return misrounds(k, p) })
	}
	return peers
}

// misrounds reports whether a peer differs from a correctly rounded kernel on results of moderate size.
func misrounds(k suite.Kernel, p Peer) bool {
	cases := k.Hard(suite.Seeded(12), 1<<13)
	ours, theirs := k.Run(k.Vector, cases), k.Run(func(args []suite.Slice) { p.Repeat(args, 1) }, cases)
	for i := range cases {
		a, b := suite.Row(ours, i)[0], suite.Row(theirs, i)[0]
		if size := math.Abs(suite.Decode(k.T, a)); 0x1p-60 < size && size < 0x1p60 && (a == b+1 || b == a+1) {
			return true
		}
	}
	return false
}

// symbol binds each library to its own symbols first: MKL's kernels for every instruction set share their names.
func symbol(library, name string) unsafe.Pointer {
	path, wanted := C.CString(library), C.CString(name)
	defer C.free(unsafe.Pointer(path))
	defer C.free(unsafe.Pointer(wanted))
	handle := C.dlopen(path, C.RTLD_LAZY|C.RTLD_DEEPBIND)
	if handle == nil {
		return nil
	}
	return C.dlsym(handle, wanted)
}

// The rest of the mode that MKL's kernels are given.
const keepSubnormalsIgnoreErrors = 0x140100

// mklKernel picks from one of MKL's tables of real kernels: its public functions run generic code on AMD.
func mklKernel(table unsafe.Pointer, mode int) unsafe.Pointer {
	return unsafe.Slice((*unsafe.Pointer)(table), 3)[mode-1]
}

// repeater returns the C loop that calls the kernel f in the way that its library expects.
func repeater(k suite.Kernel, level isa.Level, path string, c candidate, f unsafe.Pointer) func([]suite.Slice, int) {
	outputs, inputs := C.int(len(k.Outputs())), C.int(len(k.Inputs()))
	setMode := symbol(path, "mkl_vml_kernel_SetMode")
	return func(args []suite.Slice, times int) {
		var addresses [8]C.uintptr_t
		var pins runtime.Pinner
		defer pins.Unpin()
		for i, s := range args {
			pins.Pin(&s.Bytes[0])
			addresses[i] = C.uintptr_t(uintptr(unsafe.Pointer(&s.Bytes[0])))
		}
		a, bytes := &addresses[0], C.long(len(args[0].Bytes))
		switch {
		case c.mklMode != 0:
			C.repeatSlices(mklKernel(f, c.mklMode), setMode, C.uint(c.mklMode|keepSubnormalsIgnoreErrors), a, outputs, inputs, C.long(args[0].Len()), C.long(times))
		case level == isa.AVX512:
			C.repeatVectors512(f, a, outputs, inputs, bytes, C.long(times))
		default:
			C.repeatVectors256(f, a, outputs, inputs, bytes, C.long(times))
		}
	}
}
