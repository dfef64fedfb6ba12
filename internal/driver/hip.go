//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"fmt"
	goruntime "runtime"
	"slices"
	"sync"
	"unsafe"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
)

// rocmFiles returns the names of a library in each release that has the functions bound here.
func rocmFiles(name string) (files []string) {
	for _, folder := range []string{"", "/opt/rocm/lib/"} {
		for _, major := range []int{7, 6, 5} {
			files = append(files, fmt.Sprintf("%s%s.so.%d", folder, name, major))
		}
	}
	return files
}

var hip = &platform{
	name:  "ROCm",
	files: rocmFiles("libamdhip64"),
	symbols: map[string]string{
		"errorText": "hipGetErrorString", "select": "hipSetDevice",
		"count": "hipGetDeviceCount", "name": "hipDeviceGetName", "memory": "hipDeviceTotalMem",
		"alloc": "hipMalloc", "free": "hipFree", "freeMemory": "hipMemGetInfo",
		"allocHost": "hipHostMalloc", "freeHost": "hipHostFree",
		"register": "hipHostRegister", "unregister": "hipHostUnregister",
		"load": "hipModuleLoadData", "function": "hipModuleGetFunction", "unload": "hipModuleUnload",
		"newStream": "hipStreamCreateWithFlags", "destroyStream": "hipStreamDestroy", "wait": "hipStreamSynchronize",
		"copy": "hipMemcpyAsync", "fill": "hipMemsetD8Async", "launch": "hipModuleLaunchKernel",
	},
	start:   func(*runtime) error { return nil },
	retain:  func(_ *runtime, ordinal int) (uintptr, error) { return uintptr(ordinal), nil },
	release: func(*runtime, int) error { return nil },
	copyArguments: func(s Stream) []uintptr {
		const directionByAddress = 4
		return []uintptr{directionByAddress, uintptr(s)}
	},
	// With no architecture named, hiprtc compiles for the current device.
	image:     func(g *gpu, p codegen.Source) ([]byte, error) { return compileHIP(g.selection, p) },
	errorText: func(l library, code uintptr) string { return stringAt(l.call("errorText", code)) },
}

var hiprtc = sync.OnceValues(func() (library, error) {
	return load(slices.Concat(rocmFiles("libhiprtc"), rocmFiles("libamdhip64")), map[string]string{
		"create": "hiprtcCreateProgram", "compile": "hiprtcCompileProgram", "destroy": "hiprtcDestroyProgram",
		"logSize": "hiprtcGetProgramLogSize", "log": "hiprtcGetProgramLog", "codeSize": "hiprtcGetCodeSize", "code": "hiprtcGetCode",
	})
})

// CompileHIP returns the code object for an AMD architecture, such as gfx942. It needs no device.
func CompileHIP(p codegen.Source, architecture string) ([]byte, error) {
	return compileHIP(selection{}, p, "--offload-arch="+architecture)
}

func compileHIP(current selection, p codegen.Source, moreOptions ...string) ([]byte, error) {
	l, err := hiprtc()
	if err != nil {
		return nil, fmt.Errorf("no hiprtc: %w", err)
	}
	var program uintptr
	source, name := terminated(p.HIP()), terminated(p.Entry()+".hip")
	if code := int32(l.call("create", uintptr(unsafe.Pointer(&program)), uintptr(unsafe.Pointer(source)), uintptr(unsafe.Pointer(name)))); code != 0 {
		return nil, fmt.Errorf("hiprtcCreateProgram: error %d", code)
	}
	defer func() { l.call("destroy", uintptr(unsafe.Pointer(&program))) }()
	fetch := func(what string) []byte {
		var size uintptr
		l.call(what+"Size", program, uintptr(unsafe.Pointer(&size)))
		buffer := make([]byte, size+1)
		l.call(what, program, uintptr(unsafe.Pointer(&buffer[0])))
		return buffer[:size]
	}

	var pins goruntime.Pinner
	defer pins.Unpin()
	var options []*byte
	for _, option := range slices.Concat(codegen.HIPOptions, moreOptions) {
		options = append(options, terminated(option))
		pins.Pin(options[len(options)-1])
	}
	pins.Pin(&options[0])
	if code := int32(current.invoke(l["compile"], []uintptr{program, uintptr(len(options)), uintptr(unsafe.Pointer(&options[0]))})); code != 0 {
		return nil, fmt.Errorf("hiprtcCompileProgram: error %d: %s", code, goString(fetch("log")))
	}
	return fetch("code"), nil
}
