package gpu

import (
	"errors"
	"runtime"
	"sync"

	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/run"
)

// Pinned is a Go slice that a device reads and writes directly, at the full speed of the bus.
// The slice stays an ordinary one, before and after it is unpinned.
type Pinned[T Element] struct {
	device *Device
	pin    *pin
}

type pin struct {
	operand.Span
	pinner runtime.Pinner
}

// Pin pins s until [Pinned.Unpin] or [Device.Close]. That takes about as long as one
// pass over s, so it pays from the second use on. No part of s may be pinned already.
func Pin[T Element](dev *Device, s []T) (*Pinned[T], error) {
	p := &pin{Span: operand.Of(s)}
	err := dev.locked("Pin", (*sync.RWMutex).Lock, (*sync.RWMutex).Unlock, func() error {
		if len(s) == 0 {
			return nil
		}
		p.pinner.Pin(&s[0])
		if err := dev.driver.Register(p.Base, p.Len*p.Size); err != nil {
			p.pinner.Unpin()
			return err
		}
		dev.pins[p] = true
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Pinned[T]{dev, p}, nil
}

// Unpin waits for running calls and unpins the slice. As an array it still works, as [Host] of it would.
func (p *Pinned[T]) Unpin() error {
	if p == nil {
		return nil
	}
	return p.device.release("Unpin", func() error { return p.device.unpin(p.pin) })
}

func (d *Device) unpin(p *pin) error {
	if !d.pins[p] {
		return nil
	}
	delete(d.pins, p)
	defer p.pinner.Unpin()
	return d.driver.Unregister(p.Base)
}

// isPinned reports whether the span lies within a pinned slice.
func (d *Device) isPinned(s operand.Span) bool {
	for p := range d.pins {
		if start, size := uintptr(s.Base)-uintptr(p.Base), uintptr(p.Len*p.Size); start < size && uintptr(s.Len*s.Size) <= size-start {
			return true
		}
	}
	return false
}

// pinnedBytes returns how much of a run's arguments is pinned.
func (d *Device) pinnedBytes(r *run.Run) (bytes int) {
	d.mutex.RLock()
	defer d.mutex.RUnlock()
	for i := range r.Args {
		if s := r.Args[i].Span; len(d.pins) > 0 && d.isPinned(s) {
			bytes += s.Len * s.Size
		}
	}
	return bytes
}

// Len returns the number of elements.
func (p *Pinned[T]) Len() int { return p.view(nil).Len }

func (p *Pinned[T]) view(*T) view {
	if p == nil || p.pin == nil {
		return view{err: errors.New("a slice was never pinned")}
	}
	return view{Span: p.pin.Span}
}
