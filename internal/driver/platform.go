//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
)

// A platform is what differs between CUDA and HIP. Their functions have the same
// parameters and their errors the same numbers, but for what is named here.
type platform struct {
	name    string
	files   []string
	symbols map[string]string
	// start prepares the library, once.
	start func(*runtime) error
	// retain returns what the function "select" takes to make a device current.
	retain  func(r *runtime, ordinal int) (uintptr, error)
	release func(r *runtime, ordinal int) error
	// copyArguments follow those of "copy": the destination, the source and the size.
	copyArguments func(Stream) []uintptr
	// image returns what "load" takes.
	image     func(*gpu, codegen.Source) ([]byte, error)
	errorText func(l library, code uintptr) string
}

// A runtime is a loaded platform.
type runtime struct {
	*platform
	library
	selection
}

var runtimes = []func() (*runtime, error){sync.OnceValues(cuda.load), sync.OnceValues(hip.load)}

func (p *platform) load() (*runtime, error) {
	l, err := load(p.files, p.symbols)
	if err != nil {
		return nil, fmt.Errorf("no %s driver: %w", p.name, err)
	}
	r := &runtime{platform: p, library: l}
	return r, p.start(r)
}

// lostCodes are the errors after which a context does no more work.
var lostCodes = []int32{4, 46, 214, 700, 702, 709, 710, 714, 715, 716, 717, 718, 719, 999}

const outOfMemoryCode = 2

// do calls a function that returns a status.
//
//go:uintptrescapes
func (r *runtime) do(name string, args ...uintptr) error {
	code := int32(r.invoke(r.library[name], args))
	if code == 0 {
		return nil
	}
	err := fmt.Errorf("%s: %s (%d)", r.symbols[name], r.errorText(r.library, uintptr(code)), code)
	switch {
	case code == outOfMemoryCode:
		return fmt.Errorf("%w: %v", ErrOutOfMemory, err)
	case slices.Contains(lostCodes, code):
		return fmt.Errorf("%w: %v", ErrDeviceLost, err)
	}
	return err
}

// Devices lists the GPUs of both platforms. If there are none, the error says what each lacks.
func Devices() (all []Info, err error) {
	for _, loaded := range runtimes {
		r, problem := loaded()
		if problem == nil {
			var found []Info
			found, problem = r.devices()
			all = append(all, found...)
		}
		err = errors.Join(err, problem)
	}
	if all != nil {
		return all, nil
	}
	return nil, err
}

func (r *runtime) devices() (all []Info, err error) {
	var count int32
	if err := r.do("count", uintptr(unsafe.Pointer(&count))); err != nil || count == 0 {
		return nil, errors.Join(fmt.Errorf("%s finds no device", r.name), err)
	}
	// Both platforms number their devices from 0, and take that number as the handle.
	for ordinal := range int(count) {
		var name [256]byte
		info := Info{Platform: r.name, Index: ordinal, Open: func() (Device, error) { return r.open(ordinal) }}
		if err := errors.Join(
			r.do("name", uintptr(unsafe.Pointer(&name)), uintptr(len(name)), uintptr(ordinal)),
			r.do("memory", uintptr(unsafe.Pointer(&info.Memory)), uintptr(ordinal)),
		); err != nil {
			return nil, err
		}
		info.Name = goString(name[:])
		all = append(all, info)
	}
	return all, nil
}

func (r *runtime) open(ordinal int) (Device, error) {
	handle, err := r.retain(r, ordinal)
	if err != nil {
		return nil, err
	}
	return &gpu{runtime{r.platform, r.library, selection{r.library["select"], handle}}, r, ordinal}, nil
}
