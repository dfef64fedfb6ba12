//go:build cgo && linux

package cublas

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>

static void *library;

static int load(void) {
	const char *files[] = {"libcublas.so.13", "libcublas.so.12", "libcublas.so.11", "/usr/local/cuda/lib64/libcublas.so"};
	for (int i = 0; i < sizeof files / sizeof *files && !library; i++) library = dlopen(files[i], RTLD_NOW);
	return library != 0;
}

static int create(uintptr_t *handle) { return ((int (*)(uintptr_t *))dlsym(library, "cublasCreate_v2"))(handle); }
static int destroy(uintptr_t handle) { return ((int (*)(uintptr_t))dlsym(library, "cublasDestroy_v2"))(handle); }
static int setStream(uintptr_t handle, uintptr_t stream) {
	return ((int (*)(uintptr_t, uintptr_t))dlsym(library, "cublasSetStream_v2"))(handle, stream);
}

static int multiply(uintptr_t handle, uintptr_t product, uintptr_t a, uintptr_t b, int n) {
	typedef int (*sgemm)(uintptr_t, int, int, int, int, int, const float *, uintptr_t, int, uintptr_t, int, const float *, uintptr_t, int);
	const int asItIs = 0;
	const float one = 1, zero = 0;
	// cuBLAS stores columns, so it sees the transposes, whose product is taken in the other order.
	return ((sgemm)dlsym(library, "cublasSgemm_v2"))(handle, asItIs, asItIs, n, n, n, &one, b, n, a, n, &zero, product, n);
}
*/
import "C"

import (
	"errors"
	"fmt"
)

// ErrAbsent is the error of [Open] where cuBLAS is not installed.
var ErrAbsent = errors.New("cuBLAS is not on the loader's path")

// A Handle is a cuBLAS context on the first GPU.
type Handle struct{ c C.uintptr_t }

// Open returns a handle that works on the default stream.
func Open() (h Handle, err error) {
	if C.load() == 0 {
		return h, ErrAbsent
	}
	err = errorOf(C.create(&h.c))
	return h, err
}

// Close destroys the handle.
func (h Handle) Close() error { return errorOf(C.destroy(h.c)) }

// SetStream makes the handle queue its work on a CUstream. Zero is the default stream.
func (h Handle) SetStream(stream uintptr) error {
	return errorOf(C.setStream(h.c, C.uintptr_t(stream)))
}

// Multiply queues the product of two n by n matrices of float32, which lie row by row at addresses on the device.
func (h Handle) Multiply(product, a, b uintptr, n int) error {
	return errorOf(C.multiply(h.c, C.uintptr_t(product), C.uintptr_t(a), C.uintptr_t(b), C.int(n)))
}

func errorOf(status C.int) error {
	if status != 0 {
		return fmt.Errorf("cuBLAS gives the status %d", status)
	}
	return nil
}
