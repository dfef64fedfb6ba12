package gpu

import (
	"fmt"
	"unsafe"

	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
)

// Pointer returns the address of the buffer's first element on the device, for another GPU library.
// It is zero if the buffer is empty, freed or otherwise unusable.
//
// The collector cannot see that library's use of the memory. So from now on, only [Buffer.Free] or [Device.Close] frees it.
func (b *Buffer[T]) Pointer() (address uintptr) {
	v := b.view(nil)
	if v.err != nil || v.Len == 0 {
		return 0
	}
	d := &Device{card: v.buffer.card}
	d.shared("Pointer", func() error { // whose errors all leave the address zero
		if d.check(v) == nil {
			v.buffer.lent.Store(true)
			address = v.Offset
		}
		return nil
	})
	return address
}

// Wrap returns a buffer of the n elements at an address on the device, in memory that another library owns.
// It is an error if the address is not aligned for T, if the driver does not know it as this device's,
// or if the elements reach past its allocation. A library that hands out parts of one allocation hides their ends.
//
// The memory is never freed here. Before its owner frees it, call [Buffer.Free], which waits for the work that uses it.
// Wrapping the [Buffer.Pointer] of another buffer views that as another type, for as long as it is not freed.
func Wrap[T Element](dev *Device, pointer uintptr, n int) (*Buffer[T], error) {
	a := &allocation{card: dev.cardOrNil(), address: driver.Pointer(pointer)}
	err := dev.shared("Wrap", func() (err error) {
		switch e := formula.ElemOf[T](); {
		case n < 0:
			return fmt.Errorf("negative length %d", n)
		case n == 0:
			return nil
		case pointer%uintptr(e.PartSize()) != 0:
			return fmt.Errorf("the address %#x is not aligned for %s", pointer, e)
		}
		var within driver.Range
		if a.owner = dev.allocationAt(a.address); a.owner != nil {
			within = a.owner.extent()
		} else if within, err = dev.driver.Locate(a.address); err != nil {
			return fmt.Errorf("the address %#x: %w", pointer, err)
		}
		if room := uintptr(within.End-a.address) / unsafe.Sizeof(*new(T)); uintptr(n) > room {
			return fmt.Errorf("%d elements are asked for at %#x, but its allocation has room for %d", n, pointer, room)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Buffer[T]{root: &bufferRoot{a}, count: n}, nil
}

// allocationAt returns the buffer's memory that an address lies in, or nil.
func (c *card) allocationAt(p driver.Pointer) *allocation {
	for key := range c.allocations.Range {
		if a := key.(*allocation); a.address <= p && p < a.extent().End {
			return a
		}
	}
	return nil
}
