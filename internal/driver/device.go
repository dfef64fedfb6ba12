//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
)

// A device is a [Device] of either platform.
type device struct {
	binding *binding
	current selection
	ordinal int
}

// do calls a function that returns a status, with the device current.
//
//go:uintptrescapes
func (d *device) do(name string, args ...uintptr) error {
	return d.binding.errorOf(name, int32(d.current.invoke(d.binding.functions[name], args)))
}

// create is do for a function whose first argument receives its result.
//
//go:uintptrescapes
func (d *device) create(name string, args ...uintptr) (result uintptr, err error) {
	var rest [4]uintptr
	copy(rest[:], args)
	err = d.do(name, uintptr(unsafe.Pointer(&result)), rest[0], rest[1], rest[2], rest[3])
	return result, err
}

func (d *device) Alloc(bytes int) (Pointer, error) {
	p, err := d.create("alloc", uintptr(bytes))
	return Pointer(p), err
}

func (d *device) Free(p Pointer) error { return d.do("free", uintptr(p)) }

func (d *device) FreeMemory() (int64, error) {
	var total uintptr
	free, err := d.create("freeMemory", uintptr(unsafe.Pointer(&total)))
	return int64(free), err
}

// attribute returns one of a pointer's, by its number in CUpointer_attribute, which hipPointer_attribute shares.
func (d *device) attribute(p Pointer, number uintptr) (uintptr, error) {
	return d.create("pointerAttribute", number, uintptr(p))
}

func (d *device) Locate(p Pointer) (Range, error) {
	const devicePointer, deviceOrdinal = 3, 9
	ordinal, err := d.attribute(p, deviceOrdinal)
	switch {
	case err != nil:
		return Range{}, fmt.Errorf("the driver does not know it: %w", err)
	case int(int32(ordinal)) != d.ordinal:
		return Range{}, fmt.Errorf("it is on the device with index %d", int32(ordinal))
	}
	if seenAs, err := d.attribute(p, devicePointer); err != nil || Pointer(seenAs) != p {
		return Range{}, errors.Join(errors.New("kernels cannot reach it at that address"), err)
	}
	start, bytes, err := d.binding.extent(d, p)
	return Range{Pointer(start), Pointer(start + bytes)}, err
}

func (d *device) AllocHost(bytes int) (unsafe.Pointer, error) {
	const mappedForKernels = 2
	p, err := d.create("allocHost", uintptr(bytes), mappedForKernels)
	return pointerAt(p), err
}

func (d *device) FreeHost(p unsafe.Pointer) error { return d.do("freeHost", uintptr(p)) }

func (d *device) Compile(s codegen.Source) (Function, error) {
	image, err := d.binding.image(d, s)
	if err != nil {
		return Function{}, err
	}
	f, err := d.Load(image, s.Entry())
	if _, tabulated := s.(codegen.Tabulated); !tabulated || err != nil {
		return f, err
	}
	const mostDynamicSharedBytes = 8 // of CUfunction_attribute
	f.SharedBytes = codegen.TableBytes
	if err := d.do("setAttribute", f.Entry, mostDynamicSharedBytes, uintptr(f.SharedBytes)); err != nil {
		return Function{}, errors.Join(err, d.Unload(f))
	}
	return f, nil
}

func (d *device) Load(image []byte, name string) (f Function, err error) {
	f.Image = copyToC(image)
	if f.Module, err = d.loadModule(f.Image); err != nil {
		freeInC(f.Image)
		return Function{}, err
	}
	if f.Entry, err = d.create("function", f.Module, uintptr(unsafe.Pointer(terminated(name)))); err != nil {
		return Function{}, errors.Join(err, d.Unload(f))
	}
	return f, nil
}

// loadModule asks for the log of CUDA, which compiles here. HIP's function ends before those arguments.
func (d *device) loadModule(image unsafe.Pointer) (module uintptr, err error) {
	const errorLog, errorLogSize = 5, 6 // of CUjit_option
	log := make([]byte, 8<<10)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&log[0])
	options := [...]int32{errorLog, errorLogSize}
	values := [...]uintptr{uintptr(unsafe.Pointer(&log[0])), uintptr(len(log))}
	module, err = d.create("load", uintptr(image), uintptr(len(options)), uintptr(unsafe.Pointer(&options)), uintptr(unsafe.Pointer(&values)))
	if text := strings.TrimSpace(goString(log)); err != nil && text != "" {
		return 0, fmt.Errorf("%w: %s", err, text)
	}
	return module, err
}

func (d *device) Unload(f Function) error {
	if err := d.do("unload", f.Module); err != nil {
		return err // and the module may still need its image
	}
	freeInC(f.Image)
	return nil
}

func (d *device) NewStream() (Stream, error) {
	const orderedWithDefault = 0
	s, err := d.create("newStream", orderedWithDefault)
	return Stream(s), err
}

func (d *device) DestroyStream(s Stream) error { return d.do("destroyStream", uintptr(s)) }

func (d *device) Copy(s Stream, dst, src Pointer, bytes int) error {
	return d.do("copy", append([]uintptr{uintptr(dst), uintptr(src), uintptr(bytes)}, d.binding.copyArguments(s)...)...)
}

func (d *device) Zero(s Stream, p Pointer, bytes int) error {
	return d.do("fill", uintptr(p), 0, uintptr(bytes), uintptr(s))
}

func (d *device) Launch(s Stream, f Function, grid codegen.Grid, args []uint64) error {
	return d.binding.errorOf("launch", int32(d.current.launch(d.binding.functions["launch"], f, grid.Blocks, grid.Threads, s, args)))
}

func (d *device) Wait(s Stream) error { return d.do("wait", uintptr(s)) }

func (d *device) Close() error { return d.binding.release(d.binding, d.ordinal) }
