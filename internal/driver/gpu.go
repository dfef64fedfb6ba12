//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"errors"
	goruntime "runtime"
	"unsafe"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
)

// gpu is a Device of either platform. Its runtime selects it before every call.
type gpu struct {
	runtime
	unselected *runtime
	ordinal    int
}

// create calls a function whose first argument receives its result.
//
//go:uintptrescapes
func (r *runtime) create(name string, args ...uintptr) (result uintptr, err error) {
	var rest [4]uintptr
	copy(rest[:], args)
	err = r.do(name, uintptr(unsafe.Pointer(&result)), rest[0], rest[1], rest[2], rest[3])
	return result, err
}

func (g *gpu) Alloc(bytes int) (Pointer, error) {
	p, err := g.create("alloc", uintptr(bytes))
	return Pointer(p), err
}

func (g *gpu) Free(p Pointer) error { return g.do("free", uintptr(p)) }

func (g *gpu) FreeMemory() (int64, error) {
	free, err := g.create("freeMemory", uintptr(unsafe.Pointer(new(uintptr))))
	return int64(free), err
}

func (g *gpu) AllocHost(bytes int) (unsafe.Pointer, error) {
	const mapped = 2
	p, err := g.create("allocHost", uintptr(bytes), mapped)
	return pointerAt(p), err
}

func (g *gpu) FreeHost(p unsafe.Pointer) error { return g.do("freeHost", uintptr(p)) }

func (g *gpu) Register(p unsafe.Pointer, bytes int) error {
	return g.do("register", uintptr(p), uintptr(bytes), 0)
}

func (g *gpu) Unregister(p unsafe.Pointer) error { return g.do("unregister", uintptr(p)) }

func (g *gpu) Compile(p codegen.Source) (Function, error) {
	image, err := g.image(g, p)
	if err != nil {
		return Function{}, err
	}
	return g.Load(image, p.Entry())
}

func (g *gpu) Load(image []byte, name string) (f Function, err error) {
	if f.Module, err = g.create("load", uintptr(unsafe.Pointer(&append(image, 0)[0]))); err != nil {
		return f, err
	}
	if f.Entry, err = g.create("function", f.Module, uintptr(unsafe.Pointer(terminated(name)))); err != nil {
		return f, errors.Join(err, g.Unload(f))
	}
	return f, nil
}

func (g *gpu) Unload(f Function) error { return g.do("unload", f.Module) }

func (g *gpu) NewStream() (Stream, error) {
	const nonBlocking = 1
	s, err := g.create("newStream", nonBlocking)
	return Stream(s), err
}

func (g *gpu) DestroyStream(s Stream) error { return g.do("destroyStream", uintptr(s)) }

func (g *gpu) Copy(s Stream, dst, src Pointer, bytes int) error {
	return g.do("copy", append([]uintptr{uintptr(dst), uintptr(src), uintptr(bytes)}, g.copyArguments(s)...)...)
}

func (g *gpu) Zero(s Stream, p Pointer, bytes int) error {
	return g.do("fill", uintptr(p), 0, uintptr(bytes), uintptr(s))
}

func (g *gpu) Launch(s Stream, f Function, blocks int, args []uint64) error {
	var pins goruntime.Pinner
	defer pins.Unpin()
	pins.Pin(&args[0])
	addresses := make([]*uint64, len(args))
	for i := range args {
		addresses[i] = &args[i]
	}
	return g.do("launch", f.Entry, uintptr(blocks), 1, 1, codegen.Threads, 1, 1, 0, uintptr(s), uintptr(unsafe.Pointer(&addresses[0])), 0)
}

func (g *gpu) Wait(s Stream) error { return g.do("wait", uintptr(s)) }

func (g *gpu) Close() error { return g.release(g.unselected, g.ordinal) }
