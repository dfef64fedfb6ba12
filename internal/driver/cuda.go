//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"fmt"
	"unsafe"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
)

// cuda uses the driver alone, which compiles PTX itself.
var cuda = &platform{
	name:  "CUDA",
	files: []string{"libcuda.so.1"},
	symbols: map[string]string{
		"init": "cuInit", "errorText": "cuGetErrorString",
		"count": "cuDeviceGetCount", "name": "cuDeviceGetName", "memory": "cuDeviceTotalMem_v2",
		"retain": "cuDevicePrimaryCtxRetain", "release": "cuDevicePrimaryCtxRelease_v2", "select": "cuCtxSetCurrent",
		"alloc": "cuMemAlloc_v2", "free": "cuMemFree_v2", "freeMemory": "cuMemGetInfo_v2",
		"allocHost": "cuMemHostAlloc", "freeHost": "cuMemFreeHost",
		"register": "cuMemHostRegister_v2", "unregister": "cuMemHostUnregister",
		"load": "cuModuleLoadData", "function": "cuModuleGetFunction", "unload": "cuModuleUnload",
		"newStream": "cuStreamCreate", "destroyStream": "cuStreamDestroy_v2", "wait": "cuStreamSynchronize",
		"copy": "cuMemcpyAsync", "fill": "cuMemsetD8Async", "launch": "cuLaunchKernel",
	},
	start: func(r *runtime) error {
		if err := r.do("init", 0); err != nil {
			return fmt.Errorf("CUDA finds no device: %w", err)
		}
		return nil
	},
	retain:        func(r *runtime, ordinal int) (uintptr, error) { return r.create("retain", uintptr(ordinal)) },
	release:       func(r *runtime, ordinal int) error { return r.do("release", uintptr(ordinal)) },
	copyArguments: func(s Stream) []uintptr { return []uintptr{uintptr(s)} },
	image:         func(_ *gpu, p codegen.Source) ([]byte, error) { return []byte(p.PTX()), nil },
	errorText: func(l library, code uintptr) string {
		var text uintptr
		l.call("errorText", code, uintptr(unsafe.Pointer(&text)))
		return stringAt(text)
	},
}
