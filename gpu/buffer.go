package gpu

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/kernels/operand"
)

// A Buffer is an array in the memory of a device.
type Buffer[T Element] struct {
	root          *bufferRoot
	offset, count int
	err           error
}

// A bufferRoot is what a buffer and its sub-slices share. When it is unreachable, its allocation is freed.
// The two are separate objects because the device and that cleanup must hold the allocation without keeping the root alive.
type bufferRoot struct{ *allocation }

type allocation struct {
	card    *card
	address driver.Pointer // zero if there are no elements
	bytes   int
	freed   bool
	lent    atomic.Bool // whether another library has the address
	owner   *allocation // if set, this is a view that [Wrap] made of it
}

func (a *allocation) extent() driver.Range {
	return driver.Range{Start: a.address, End: a.address + driver.Pointer(a.bytes)}
}

func (a *allocation) isFreed() bool { return a.freed || a.owner != nil && a.owner.freed }

// Alloc returns a buffer of n zeros. Free it when it is no longer needed: the
// collector does so in the end, but does not know that the device's memory is short.
func Alloc[T Element](dev *Device, n int) (*Buffer[T], error) {
	size := int(unsafe.Sizeof(*new(T)))
	a := &allocation{card: dev.cardOrNil(), bytes: n * size}
	err := dev.shared("Alloc", func() (err error) {
		switch {
		case n < 0:
			return fmt.Errorf("negative length %d", n)
		case n > math.MaxInt/size:
			return fmt.Errorf("%w: %d elements", ErrOutOfMemory, n)
		case n == 0:
			return nil
		}
		if a.address, err = dev.driver.Alloc(n * size); err != nil {
			return err
		}
		dev.allocations.Store(a, true)
		if err = dev.lanes.run(false, func(l *lane) error { return dev.driver.Zero(l.stream, a.address, n*size) }, nil); err != nil {
			return errors.Join(err, a.free())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	root := &bufferRoot{a}
	runtime.AddCleanup(root, func(a *allocation) {
		if !a.lent.Load() {
			go a.card.release("Free", a.free) // which waits, and must not hold up other cleanups
		}
	}, a)
	return &Buffer[T]{root: root, count: n}, nil
}

// Upload returns a new buffer with the elements of s.
func Upload[T Element](dev *Device, s []T) (*Buffer[T], error) {
	b, err := Alloc[T](dev, len(s))
	if err != nil {
		return nil, err
	}
	if err := Copy(dev, b, Host(s)); err != nil {
		return nil, errors.Join(err, b.Free())
	}
	return b, nil
}

func (a *allocation) free() error {
	a.freed = true
	if _, held := a.card.allocations.LoadAndDelete(a); held {
		return a.card.driver.Free(a.address)
	}
	return nil
}

// Free waits for running calls and queued work, and gives back the memory of the buffer and of all that share it
// through [Buffer.Slice]. Freeing it again does nothing. A buffer from [Wrap] becomes unusable, but its memory stays.
func (b *Buffer[T]) Free() error {
	if b == nil || b.root == nil {
		return nil
	}
	return b.root.card.release("Free", b.root.free)
}

// Len returns the number of elements.
func (b *Buffer[T]) Len() int {
	if b == nil {
		return 0
	}
	return b.count
}

// Slice returns elements i to j-1, in the same memory. If they are out of range, any use of the result is an error.
func (b *Buffer[T]) Slice(i, j int) *Buffer[T] {
	switch {
	case b == nil || b.err != nil:
		return b
	case i < 0 || j < i || j > b.count:
		return &Buffer[T]{err: fmt.Errorf("slice [%d:%d] of a buffer of %d elements", i, j, b.count)}
	}
	return &Buffer[T]{root: b.root, offset: b.offset + i, count: j - i}
}

func (b *Buffer[T]) view(*T) view {
	switch {
	case b != nil && b.err != nil:
		return view{err: b.err}
	case b == nil || b.root == nil:
		return view{err: errors.New("a buffer was never allocated")}
	}
	size := int(unsafe.Sizeof(*new(T)))
	return view{Span: operand.Span{Offset: uintptr(b.root.address) + uintptr(b.offset*size), Len: b.count, Size: size}, buffer: b.root}
}
