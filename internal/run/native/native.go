// Package native compiles kernels to machine code at run time, and calls them.
//
// Code is written to fresh pages, which then become executable and are never writable again. Equal
// kernels share their pages, and the collector frees those with the last of their users.
//
// The Go runtime knows nothing of such code. It cannot preempt it, so a call must be short. It
// cannot unwind it either, but takes a fault for the caller's own as long as the return address
// is where the call left it: so the code keeps its frame in a [Block], and not on the stack.
package native

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// ErrUnavailable says that no native code is made in this process.
var ErrUnavailable = errors.New("native code is not available")

// Disabled keeps [Compile] from making code. The environment switch DEVMATH_NATIVE=off
// sets it, and so does the system's first refusal of executable memory.
var Disabled atomic.Bool

func init() {
	if os.Getenv("DEVMATH_NATIVE") == "off" {
		Disabled.Store(true)
	}
}

// Target returns the instruction set that code is made for, or nil if none is made.
func Target() *vector.Target {
	if Disabled.Load() {
		return nil
	}
	return targetOf(isa.Active)
}

// A Kernel is machine code that follows the [vector.Native] convention.
type Kernel struct {
	entry uintptr
	// BlockBytes is the least size of the Block that it is called with.
	BlockBytes int
}

// An image is what goes into a kernel's pages.
type image struct {
	pool       ir.Table // a whole number of cache lines, which the code follows
	code       []byte
	blockBytes int
}

// A key identifies a kernel.
type key struct {
	target *vector.Target
	kernel string
}

var (
	// cache has a weak.Pointer[Kernel] for each key whose code is mapped.
	cache sync.Map
	// Compiled counts the kernels that have been made, and MappedBytes the size of those that have not been freed.
	Compiled, MappedBytes atomic.Int64
)

// Compile returns the code of a kernel, for what [Target] has returned.
func Compile(k *ir.Kernel, t *vector.Target) (*Kernel, error) {
	if Disabled.Load() {
		return nil, ErrUnavailable
	}
	id := key{t, k.Key()}
	if entry, known := cache.Load(id); known {
		if kernel := entry.(weak.Pointer[Kernel]).Value(); kernel != nil {
			return kernel, nil
		}
	}
	im, err := assemble(k, t)
	if err != nil {
		return nil, err
	}
	ir.Dump(k.Name+t.Name, "encode", im)
	pages, err := mapExecutable(append([]byte(im.pool), im.code...))
	if err != nil {
		// A policy that refuses once refuses always, and may log each attempt.
		if isRefusal(err) {
			Disabled.Store(true)
		}
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}

	kernel := &Kernel{entry: uintptr(unsafe.Pointer(&pages[len(im.pool)])), BlockBytes: im.blockBytes}
	entry := weak.Make(kernel)
	cache.Store(id, entry)
	Compiled.Add(1)
	MappedBytes.Add(int64(len(pages)))
	runtime.AddCleanup(kernel, func(pages []byte) {
		cache.CompareAndDelete(id, entry)
		MappedBytes.Add(-int64(len(pages)))
		unmap(pages)
	}, pages)
	return kernel, nil
}

func (im image) String() string {
	return fmt.Sprintf("%d bytes of constants, and %d of code:\n%x\n", len(im.pool), len(im.code), im.code)
}

// A Block is the words of a kernel's arguments, and after them room for its frame.
// It holds addresses as numbers, so the caller must keep the arrays alive, and off the stack.
type Block []uint64

// NewBlock returns a block of at least the given size. It shares no cache line with other memory.
func NewBlock(bytes int) Block {
	const line = 64
	words := make(Block, (bytes+2*line)/8)
	return words[-uintptr(unsafe.Pointer(&words[0]))%line/8:]
}

// Call runs the kernel.
func (k *Kernel) Call(b Block) {
	call(k.entry, unsafe.SliceData(b))
	runtime.KeepAlive(k)
}
