//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
)

// A hipCompiler is the library hiprtc.
type hipCompiler struct{ library }

// hiprtc loads the compiler of the same release as the runtime. Early releases have it inside the runtime's library.
var hiprtc = sync.OnceValues(func() (c hipCompiler, err error) {
	hipRuntime, err := load(hipFiles, nil)
	if err != nil {
		return c, err
	}
	c.library, err = load([]string{strings.Replace(hipRuntime.file, "libamdhip64", "libhiprtc", 1), hipRuntime.file}, map[string]string{
		"create": "hiprtcCreateProgram", "compile": "hiprtcCompileProgram", "destroy": "hiprtcDestroyProgram",
		"logSize": "hiprtcGetProgramLogSize", "log": "hiprtcGetProgramLog", "codeSize": "hiprtcGetCodeSize", "code": "hiprtcGetCode",
	})
	if err != nil {
		return c, fmt.Errorf("no hiprtc: %w", err)
	}
	// Creating a program makes hiprtc load LLVM, but not yet run it.
	program, err := c.create("empty", "\n")
	if err != nil {
		return c, err
	}
	c.destroy(program)
	return c, keepSignalsFromCompiler()
})

// compiling keeps to one compile at a time. hiprtc would make a second wait anyway, and in ROCm 5.2 that wait can crash.
var compiling sync.Mutex

// CompileHIP returns the code object for an AMD architecture, such as gfx942. It needs no device.
func CompileHIP(s codegen.Source, architecture string) ([]byte, error) {
	return compileHIP(selection{}, s, architecture)
}

func compileHIP(current selection, s codegen.Source, architecture string) ([]byte, error) {
	c, err := hiprtc()
	if err != nil {
		return nil, err
	}
	source := codegen.HIP(s)
	compiling.Lock()
	defer compiling.Unlock()
	program, err := c.create(s.Entry(), source)
	if err != nil {
		return nil, err
	}
	defer c.destroy(program)

	var pinner runtime.Pinner
	defer pinner.Unpin()
	var options []*byte
	for _, option := range slices.Concat(codegen.HIPOptions, []string{"--offload-arch=" + architecture}) {
		options = append(options, terminated(option))
		pinner.Pin(options[len(options)-1])
	}
	pinner.Pin(&options[0])
	arguments := []uintptr{program, uintptr(len(options)), uintptr(unsafe.Pointer(&options[0]))}
	if code := int32(current.invoke(c.functions["compile"], arguments)); code != 0 {
		return nil, fmt.Errorf("hiprtcCompileProgram for %s: error %d: %s", architecture, code, goString(c.fetch(program, "logSize", "log")))
	}
	return c.fetch(program, "codeSize", "code"), nil
}

func (c hipCompiler) create(name, source string) (program uintptr, err error) {
	text, file := terminated(source), terminated(name+".hip")
	code := int32(c.call("create", uintptr(unsafe.Pointer(&program)), uintptr(unsafe.Pointer(text)), uintptr(unsafe.Pointer(file))))
	if code != 0 {
		return 0, fmt.Errorf("hiprtcCreateProgram: error %d", code)
	}
	return program, nil
}

func (c hipCompiler) destroy(program uintptr) { c.call("destroy", uintptr(unsafe.Pointer(&program))) }

// fetch returns a product of compiling, given the functions that measure and copy it.
func (c hipCompiler) fetch(program uintptr, measure, get string) []byte {
	var size uintptr
	c.call(measure, program, uintptr(unsafe.Pointer(&size)))
	buffer := make([]byte, size+1)
	c.call(get, program, uintptr(unsafe.Pointer(&buffer[0])))
	return buffer[:size]
}
