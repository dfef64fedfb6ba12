// Package driver is a thin binding to CUDA and HIP, whose libraries it loads at run time.
// Only it uses cgo. Without cgo, or away from Linux, it finds no devices.
package driver

import (
	"errors"
	"unsafe"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
)

// The causes of failure that callers tell apart.
var (
	ErrOutOfMemory = errors.New("out of memory")
	ErrDeviceLost  = errors.New("the device is lost")
)

// A Pointer is an address on a device, or in host memory that is pinned.
type Pointer uintptr

// A Range is the addresses from Start up to End.
type Range struct{ Start, End Pointer }

// A Stream is a queue of copies and launches. It is ordered with the platform's
// default stream, which other libraries use unless they are given another, but not with other streams.
type Stream uintptr

// A Function is a compiled kernel.
type Function struct {
	Module, Entry uintptr
	// Image is the code that the module was loaded from. HIP goes on reading it until the module is unloaded.
	Image unsafe.Pointer
	// SharedBytes is the shared memory that each launch asks for, beside what the kernel declares.
	SharedBytes int
}

// A Registration is host memory that a device can copy to and from directly.
type Registration struct {
	// ReadOnly says that the memory is mapped so, and that the device must not write it.
	ReadOnly bool
	// Pageable says that the platform cannot pin this read-only memory, which must be copied like any other.
	Pageable bool
	// Release ends the registration. It must be called once, before the device is closed.
	Release func() error
}

// The platforms.
const (
	CUDA = "CUDA"
	ROCm = "ROCm"
)

// Info describes a device.
type Info struct {
	Name, Platform string
	Index          int
	Memory         int64
	// Only for CUDA: the multiprocessors, and the most shared memory that a block may ask for.
	Cores, SharedBytes int
	Open               func() (Device, error)
}

// A Device is an open GPU. Any goroutine may call any method, and each
// leaves the calling thread with the CUDA context or HIP device that it had.
type Device interface {
	Alloc(bytes int) (Pointer, error)
	Free(Pointer) error
	FreeMemory() (int64, error)
	// Locate returns the allocation that an address lies in. It fails unless that is memory of this device.
	Locate(Pointer) (Range, error)
	// AllocHost returns pinned memory, which kernels can address too.
	AllocHost(bytes int) (unsafe.Pointer, error)
	FreeHost(unsafe.Pointer) error
	// Register pins memory, which must not move until it is released. It may lie within
	// memory that is registered already, through any device, but must not overlap that otherwise.
	Register(p unsafe.Pointer, bytes int) (Registration, error)

	// Compile returns the compiler's log in its error.
	Compile(codegen.Source) (Function, error)
	// Load takes code that the platform has compiled, or PTX.
	Load(image []byte, name string) (Function, error)
	Unload(Function) error

	NewStream() (Stream, error)
	DestroyStream(Stream) error
	// Copy, Zero and Launch only add to a stream. Wait returns when it is empty.
	Copy(s Stream, dst, src Pointer, bytes int) error
	Zero(s Stream, p Pointer, bytes int) error
	Launch(s Stream, f Function, grid codegen.Grid, args []uint64) error
	Wait(Stream) error

	Close() error
}
