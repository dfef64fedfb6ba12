//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"errors"
	"fmt"
	"unsafe"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
)

// cuda uses the driver alone, which compiles PTX itself. The newest function here,
// cuDevicePrimaryCtxRelease_v2, came with CUDA 11.
var cuda = &platform{
	name:  CUDA,
	files: []string{"libcuda.so.1"},
	symbols: map[string]string{
		"init": "cuInit", "errorText": "cuGetErrorString",
		"count": "cuDeviceGetCount", "name": "cuDeviceGetName", "memory": "cuDeviceTotalMem_v2",
		"attribute": "cuDeviceGetAttribute", "version": "cuDriverGetVersion", "setAttribute": "cuFuncSetAttribute",
		"retain": "cuDevicePrimaryCtxRetain", "release": "cuDevicePrimaryCtxRelease_v2",
		// A thread has a stack of contexts, so there is nothing to save.
		"enter": "cuCtxPushCurrent_v2", "leave": "cuCtxPopCurrent_v2",
		"alloc": "cuMemAlloc_v2", "free": "cuMemFree_v2", "freeMemory": "cuMemGetInfo_v2",
		"pointerAttribute": "cuPointerGetAttribute",
		"allocHost":        "cuMemHostAlloc", "freeHost": "cuMemFreeHost",
		"register": "cuMemHostRegister_v2", "unregister": "cuMemHostUnregister",
		"load": "cuModuleLoadDataEx", "function": "cuModuleGetFunction", "unload": "cuModuleUnload",
		"newStream": "cuStreamCreate", "destroyStream": "cuStreamDestroy_v2", "wait": "cuStreamSynchronize",
		"copy": "cuMemcpyAsync", "fill": "cuMemsetD8Async", "launch": "cuLaunchKernel",
	},
	start: func(b *binding) error {
		if err := b.do("init", 0); err != nil {
			return fmt.Errorf("CUDA finds no device: %w", err)
		}
		return nil
	},
	retain: func(b *binding, ordinal int) (context uintptr, err error) {
		err = b.do("retain", uintptr(unsafe.Pointer(&context)), uintptr(ordinal))
		return context, err
	},
	release: func(b *binding, ordinal int) error { return b.do("release", uintptr(ordinal)) },
	describe: func(b *binding, info *Info) error {
		const multiprocessors, mostSharedBytes = 16, 97 // of CUdevice_attribute
		cores, coresErr := cudaAttribute(b, info.Index, multiprocessors)
		bytes, bytesErr := cudaAttribute(b, info.Index, mostSharedBytes)
		info.Cores, info.SharedBytes = cores, bytes
		return errors.Join(coresErr, bytesErr)
	},
	image: func(d *device, s codegen.Source) ([]byte, error) {
		capability, err := cudaCapability(d)
		return []byte(codegen.PTX(s, capability)), err
	},
	copyArguments:    func(s Stream) []uintptr { return []uintptr{uintptr(s)} },
	registerReadOnly: 0x08,
	// These span all of a range of addresses that is mapped piece by piece, where cuMemGetAddressRange would give one piece.
	extent: func(d *device, p Pointer) (start, bytes uintptr, err error) {
		const rangeStart, rangeSize = 11, 12
		if start, err = d.attribute(p, rangeStart); err == nil {
			bytes, err = d.attribute(p, rangeSize)
		}
		return start, bytes, err
	},
	errorText: func(l library, code uintptr) string {
		var text uintptr
		l.call("errorText", code, uintptr(unsafe.Pointer(&text)))
		return stringAt(text)
	},
	// Each is CUDA_ERROR_ and the name beside it, in cuda.h.
	stickyCodes: []int32{
		4,   // DEINITIALIZED
		214, // ECC_UNCORRECTABLE
		220, // NVLINK_UNCORRECTABLE
		226, // CONTAINED
		700, // ILLEGAL_ADDRESS
		702, // LAUNCH_TIMEOUT
		709, // CONTEXT_IS_DESTROYED
		710, // ASSERT
		714, // HARDWARE_STACK_ERROR
		715, // ILLEGAL_INSTRUCTION
		716, // MISALIGNED_ADDRESS
		717, // INVALID_ADDRESS_SPACE
		718, // INVALID_PC
		719, // LAUNCH_FAILED
		721, // TENSOR_MEMORY_LEAK
		810, // MPS_CLIENT_TERMINATED
		911, // EXTERNAL_DEVICE
		999, // UNKNOWN
	},
}

func cudaAttribute(b *binding, ordinal int, number uintptr) (int, error) {
	var value int32
	err := b.do("attribute", uintptr(unsafe.Pointer(&value)), number, uintptr(ordinal))
	return int(value), err
}

// cudaCapability returns the compute capability to write PTX for, such as 90 for 9.0.
func cudaCapability(d *device) (int, error) {
	const majorAttribute, cuda12 = 75, 12000 // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, and a version
	var version int32
	major, err := cudaAttribute(d.binding, d.ordinal, majorAttribute)
	err = errors.Join(err, d.binding.do("version", uintptr(unsafe.Pointer(&version))))
	if version < cuda12 {
		return min(10*major, codegen.Hopper-10), err
	}
	return 10 * major, err
}
