package gpu

import (
	"errors"
	"runtime"

	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/kernels/operand"
)

// Pinned is a Go slice that a device reads and writes directly, at the full speed of the bus.
// The slice stays an ordinary one, before and after it is unpinned.
type Pinned[T Element] struct {
	card *card
	pin  *pin
}

// A pin holds a slice in place for the collector, and has it registered with the driver.
type pin struct {
	operand.Span
	driver.Registration
	pinner runtime.Pinner
}

// Pin pins s until [Pinned.Unpin] or [Device.Close]. That takes about as long as one
// pass over s, so it pays from the second use on.
//
// No part of s may be pinned for this device already. If part of it is pinned for another device,
// s must lie within that device's slice.
//
// The slice may be mapped read-only, and is then refused as an output. A driver can pin that only on CUDA, and
// a file only if it is mapped with MAP_SHARED. Any other such slice works too, but at the speed of [Host].
func Pin[T Element](dev *Device, s []T) (*Pinned[T], error) {
	p := &pin{Span: operand.Of(s)}
	err := dev.exclusive("Pin", func() (err error) {
		if len(s) == 0 {
			return nil
		}
		for other := range dev.pins {
			if other.overlaps(p.Span) {
				return errors.New("part of the slice is pinned already")
			}
		}
		p.pinner.Pin(&s[0])
		if p.Registration, err = dev.driver.Register(p.Base, p.Len*p.Size); err != nil {
			p.pinner.Unpin()
			return err
		}
		dev.pins[p] = true
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Pinned[T]{dev.card, p}, nil
}

// Unpin waits for running calls and queued work, and unpins the slice. As an array it still works, as [Host] of it would.
func (p *Pinned[T]) Unpin() error {
	if p == nil {
		return nil
	}
	return p.card.release("Unpin", func() error { return p.card.unpin(p.pin) })
}

func (c *card) unpin(p *pin) error {
	if !c.pins[p] {
		return nil
	}
	delete(c.pins, p)
	defer p.pinner.Unpin()
	return p.Release()
}

// bounds returns the address of a span on the host, and the one after its end.
func bounds(s operand.Span) (start, end uintptr) {
	return uintptr(s.Base), uintptr(s.Base) + uintptr(s.Len*s.Size)
}

func (p *pin) overlaps(s operand.Span) bool {
	start, end := bounds(p.Span)
	from, to := bounds(s)
	return max(start, from) < min(end, to)
}

func (p *pin) contains(s operand.Span) bool {
	start, end := bounds(p.Span)
	from, to := bounds(s)
	return start <= from && to <= end
}

// isPinned reports whether the span lies within a slice that the driver has pinned.
func (d *Device) isPinned(s operand.Span) bool {
	for p := range d.pins {
		if p.contains(s) && !p.Pageable {
			return true
		}
	}
	return false
}

// checkWritable refuses outputs that are known to be read-only. Writing one would be a fault of the device or the process.
func (d *Device) checkWritable(flows []flow) error {
	for p := range d.pins {
		for _, f := range flows {
			if p.ReadOnly && f.output && f.buffer == nil && p.overlaps(f.Span) {
				return errors.New("an output is in read-only memory")
			}
		}
	}
	return nil
}

// pinnedBytes returns how much of a run's arguments is pinned.
func (d *Device) pinnedBytes(b *formula.Binding) (bytes int) {
	d.mutex.RLock()
	defer d.mutex.RUnlock()
	for _, a := range b.Arrays {
		if s := a.Span; d.isPinned(s) {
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
