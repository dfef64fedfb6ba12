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

// A platform is what differs between CUDA and HIP. Apart from this, their functions have the same parameters.
type platform struct {
	name  string
	files []string
	// symbols maps our name for each function to the platform's. For "save", "enter" and "leave", see [selection].
	symbols map[string]string

	// start prepares the library, once.
	start func(*binding) error
	// retain returns what "enter" takes to make a device current, and release gives that up.
	retain  func(b *binding, ordinal int) (uintptr, error)
	release func(b *binding, ordinal int) error
	// describe, if there is one, adds what only this platform tells of a device.
	describe func(*binding, *Info) error
	// image returns what "load" takes.
	image func(*device, codegen.Source) ([]byte, error)
	// extent returns that of the allocation which an address lies in.
	extent func(*device, Pointer) (start, bytes uintptr, err error)
	// copyArguments follow the first three of "copy": the destination, the source and the size.
	copyArguments func(Stream) []uintptr
	// registerReadOnly is the flag with which "register" takes a read-only mapping, or zero if there is none.
	registerReadOnly uintptr

	errorText func(l library, code uintptr) string
	// stickyCodes are the errors after which a device does no more work for this process.
	stickyCodes []int32
}

// A binding is a platform whose library is loaded.
type binding struct {
	*platform
	library
	registry registry
}

var bindings = []func() (*binding, error){sync.OnceValues(cuda.bind), sync.OnceValues(hip.bind)}

func (p *platform) bind() (*binding, error) {
	l, err := load(p.files, p.symbols)
	if err != nil {
		return nil, fmt.Errorf("no %s driver: %w", p.name, err)
	}
	b := &binding{platform: p, library: l}
	return b, p.start(b)
}

// do calls a function that returns a status, and needs no device to be current.
//
//go:uintptrescapes
func (b *binding) do(name string, args ...uintptr) error {
	return b.errorOf(name, int32(b.call(name, args...)))
}

// errorOf returns the error for the status that a function gave.
func (b *binding) errorOf(name string, code int32) error {
	const success, outOfMemory = 0, 2
	if code == success {
		return nil
	}
	err := fmt.Errorf("%s: %s (%d)", b.symbols[name], b.errorText(b.library, uintptr(code)), code)
	switch {
	case code == outOfMemory:
		return fmt.Errorf("%w: %v", ErrOutOfMemory, err)
	case slices.Contains(b.stickyCodes, code):
		return fmt.Errorf("%w: %v", ErrDeviceLost, err)
	}
	return err
}

// Devices lists the GPUs of both platforms. If there are none, the error says what each lacks.
func Devices() (all []Info, err error) {
	for _, bind := range bindings {
		b, problem := bind()
		if problem == nil {
			var found []Info
			found, problem = b.devices()
			all = append(all, found...)
		}
		err = errors.Join(err, problem)
	}
	if all != nil {
		return all, nil
	}
	return nil, err
}

func (b *binding) devices() (all []Info, err error) {
	var count int32
	if err := b.do("count", uintptr(unsafe.Pointer(&count))); err != nil || count == 0 {
		return nil, errors.Join(fmt.Errorf("%s finds no device", b.name), err)
	}
	// Both platforms number their devices from 0, and take that number as the handle.
	for ordinal := range int(count) {
		var name [256]byte
		info := Info{Platform: b.name, Index: ordinal, Open: func() (Device, error) {
			d, err := b.open(ordinal)
			if err != nil {
				return nil, err
			}
			return d, nil
		}}
		if err := errors.Join(
			b.do("name", uintptr(unsafe.Pointer(&name)), uintptr(len(name)), uintptr(ordinal)),
			b.do("memory", uintptr(unsafe.Pointer(&info.Memory)), uintptr(ordinal)),
		); err != nil {
			return nil, err
		}
		if b.describe != nil {
			if err := b.describe(b, &info); err != nil {
				return nil, err
			}
		}
		info.Name = goString(name[:])
		all = append(all, info)
	}
	return all, nil
}

func (b *binding) open(ordinal int) (*device, error) {
	handle, err := b.retain(b, ordinal)
	if err != nil {
		return nil, err
	}
	current := selection{save: b.functions["save"], enter: b.functions["enter"], leave: b.functions["leave"], device: handle}
	return &device{b, current, ordinal}, nil
}
