//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"fmt"
	"unsafe"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
)

// hipFiles are the runtime libraries of ROCm 7, 6 and 5: first on the loader's path, then where AMD installs them.
var hipFiles = []string{
	"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
	"/opt/rocm/lib/libamdhip64.so.7", "/opt/rocm/lib/libamdhip64.so.6", "/opt/rocm/lib/libamdhip64.so.5",
}

var hip = &platform{
	name:  ROCm,
	files: hipFiles,
	symbols: map[string]string{
		"errorText": "hipGetErrorString",
		"count":     "hipGetDeviceCount", "name": "hipDeviceGetName", "memory": "hipDeviceTotalMem", "properties": "hipGetDeviceProperties",
		"save": "hipGetDevice", "enter": "hipSetDevice", "leave": "hipSetDevice",
		"alloc": "hipMalloc", "free": "hipFree", "freeMemory": "hipMemGetInfo",
		"pointerAttribute": "hipPointerGetAttribute", "extent": "hipMemGetAddressRange",
		"allocHost": "hipHostMalloc", "freeHost": "hipHostFree",
		"register": "hipHostRegister", "unregister": "hipHostUnregister",
		"load": "hipModuleLoadData", "function": "hipModuleGetFunction", "unload": "hipModuleUnload",
		"newStream": "hipStreamCreateWithFlags", "destroyStream": "hipStreamDestroy", "wait": "hipStreamSynchronize",
		"copy": "hipMemcpyAsync", "fill": "hipMemsetD8Async", "launch": "hipModuleLaunchKernel",
	},
	// The runtime compiles kernels of its own as it starts, so the compiler is made safe before that.
	start: func(*binding) error {
		_, err := hiprtc()
		return err
	},
	retain:  func(_ *binding, ordinal int) (uintptr, error) { return uintptr(ordinal), nil },
	release: func(*binding, int) error { return nil },
	image: func(d *device, s codegen.Source) ([]byte, error) {
		architecture, err := hipArchitecture(d)
		if err != nil {
			return nil, err
		}
		return compileHIP(d.current, s, architecture)
	},
	copyArguments: func(s Stream) []uintptr {
		const directionByAddress = 4
		return []uintptr{directionByAddress, uintptr(s)}
	},
	extent: func(d *device, p Pointer) (start, bytes uintptr, err error) {
		start, err = d.create("extent", uintptr(unsafe.Pointer(&bytes)), uintptr(p))
		return start, bytes, err
	},
	errorText: func(l library, code uintptr) string { return stringAt(l.call("errorText", code)) },
	// Each is hipError and the name beside it, in hip_runtime_api.h.
	stickyCodes: []int32{
		4,   // Deinitialized
		214, // ECCNotCorrectable
		700, // IllegalAddress
		702, // LaunchTimeOut
		709, // ContextIsDestroyed
		710, // Assert
		719, // LaunchFailure
		999, // Unknown
	},
}

// hipArchitecture returns what a device's code is compiled for, such as gfx90a:sramecc+:xnack-.
func hipArchitecture(d *device) (string, error) {
	// This is hipDeviceProp_t of ROCm 5. Later releases have another, but keep this one under the function's plain name.
	var properties struct {
		_           [0]uintptr // for its alignment
		_           [396]byte
		gcnArchName [256]byte
		_           [140]byte
	}
	if err := d.do("properties", uintptr(unsafe.Pointer(&properties)), uintptr(d.ordinal)); err != nil {
		return "", fmt.Errorf("finding the architecture: %w", err)
	}
	return goString(properties.gcnArchName[:]), nil
}
