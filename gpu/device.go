package gpu

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/devmath-go/devmath/internal/driver"
)

// Info describes a GPU.
type Info struct {
	Name     string
	Platform string // "CUDA" or "ROCm"
	Index    int    // within the platform
	Memory   int64  // in bytes
}

// listDevices is replaced by tests.
var listDevices = driver.Devices

// Devices lists the GPUs. If there are none, its error matches [ErrNoDevice].
func Devices() ([]Info, error) {
	found, err := listDevices()
	if err != nil {
		return nil, fmt.Errorf("gpu: %w: %s", ErrNoDevice, strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	infos := make([]Info, len(found))
	for i, d := range found {
		infos[i] = Info{d.Name, d.Platform, d.Index, d.Memory}
	}
	return infos, nil
}

// An Option changes how a device is opened.
type Option func(*settings)

type settings struct{ staging int }

// WithStaging caps the memory through which Go slices flow: that much pinned memory, and
// twice as much on the device. It is allocated as needed. The default is 64 MiB, and the least 1 MiB.
func WithStaging(bytes int) Option { return func(s *settings) { s.staging = bytes } }

// A Device is an open GPU, or one of its streams: see [Stream]. It holds its memory until it is closed.
// A nil Device stands for no GPU: the error of a call on it matches [ErrNoDevice].
type Device struct {
	*card
	queue *queue // nil for the device itself
}

// A card is what a device shares with its streams.
type card struct {
	info   Info
	driver driver.Device
	// These are zero where the driver does not tell them: see [driver.Info].
	cores, sharedBytes int
	// Go slices take many short lanes, so that many cores can copy them to pinned memory.
	// Pinned slices need no such copy, and fill the bus only in longer pieces.
	lanes, longLanes *lanePool
	allowances       allowancePool
	resultTables     resultTables

	// Calls hold this lock for reading. Free, Pin, Unpin and Close, which change what they may use, hold it for writing.
	mutex  sync.RWMutex
	closed bool
	pins   map[*pin]bool

	queues      sync.Map // with *queue keys, for the streams that are open
	allocations sync.Map // with *allocation keys
	kernels     sync.Map // from programs and formulas to *compiled
}

// openDevices keeps each device reachable until it is closed. The collector panics on finding a runtime.Pinner that still has a pin.
var openDevices sync.Map

// Open opens the first GPU. Without one, or without a driver or cgo, its error matches [ErrNoDevice].
func Open(options ...Option) (*Device, error) {
	infos, err := Devices()
	if err != nil {
		return nil, err
	}
	return infos[0].Open(options...)
}

// Open opens the GPU with this Platform and Index.
//
// The first time that a ROCm device is opened, a few functions are compiled and compared with the CPU.
// If a result differs, the error says which, and matches [ErrNoDevice].
func (info Info) Open(options ...Option) (*Device, error) {
	s := settings{staging: 64 << 20}
	for _, option := range options {
		option(&s)
	}
	if s.staging < leastStaging {
		return nil, fmt.Errorf("gpu.Open: %d bytes of staging memory, but the least is %d", s.staging, leastStaging)
	}
	found, _ := listDevices()
	i := slices.IndexFunc(found, func(d driver.Info) bool { return d.Platform == info.Platform && d.Index == info.Index })
	if i < 0 {
		return nil, fmt.Errorf("gpu.Open: %w with platform %q and index %d", ErrNoDevice, info.Platform, info.Index)
	}
	opened, err := found[i].Open()
	if err != nil {
		return nil, fmt.Errorf("gpu.Open: %w", err)
	}
	info.Name, info.Memory = found[i].Name, found[i].Memory
	d := &Device{card: &card{info: info, driver: opened, cores: found[i].Cores, sharedBytes: found[i].SharedBytes, pins: map[*pin]bool{}}}
	d.lanes, d.longLanes = newLanePool(opened, s.staging, 16, true), newLanePool(opened, s.staging, 4, false)
	openDevices.Store(d.card, true)
	if info.Platform == driver.ROCm {
		if err := d.selfCheck(); err != nil {
			return nil, errors.Join(fmt.Errorf("gpu.Open: %w: %s failed its check against the CPU: %w", ErrNoDevice, info.Name, err), d.Close())
		}
	}
	return d, nil
}

// Info describes the device. For a nil device it returns the zero Info.
func (d *Device) Info() Info {
	if d.cardOrNil() == nil {
		return Info{}
	}
	return d.info
}

// FreeMemory returns how many bytes of the device's memory no program has allocated.
func (d *Device) FreeMemory() (bytes int64, err error) {
	err = d.shared("FreeMemory", func() error {
		bytes, err = d.driver.FreeMemory()
		return err
	})
	return bytes, err
}

// Close waits for running calls and queued work, ends the streams, frees all buffers and unpins all slices.
// On a stream, it waits for that stream's work and ends only it. It returns any failure that [Device.Wait] has not.
// A second Close does nothing.
func (d *Device) Close() error {
	if d != nil && d.queue != nil {
		return unlessClosed(d.exclusive("Close", func() error { return d.closeQueue(d.queue) }))
	}
	return d.cardOrNil().release("Close", func() (err error) {
		d.closed = true
		defer openDevices.Delete(d.card)
		for q := range d.allQueues {
			err = errors.Join(err, d.closeQueue(q))
		}
		err = errors.Join(err, d.lanes.close(), d.longLanes.close(), d.allowances.close(d.driver), d.resultTables.close(d.driver))
		for p := range d.pins {
			err = errors.Join(err, d.unpin(p))
		}
		for a := range d.allocations.Range {
			err = errors.Join(err, a.(*allocation).free())
		}
		for _, c := range d.kernels.Range {
			err = errors.Join(err, c.(*compiled).unload(d.driver))
		}
		return errors.Join(err, d.driver.Close())
	})
}

func (d *Device) cardOrNil() *card {
	if d == nil {
		return nil
	}
	return d.card
}

// shared runs work, during which the device stays open and no memory is freed or unpinned.
func (d *Device) shared(function string, work func() error) error {
	return d.locked(function, (*sync.RWMutex).RLock, (*sync.RWMutex).RUnlock, work)
}

// use is shared for work that a stream may queue. A stream takes one such call at a time.
func (d *Device) use(function string, work func() error) error {
	if d != nil && d.queue != nil {
		d.queue.mutex.Lock()
		defer d.queue.mutex.Unlock()
	}
	return d.shared(function, work)
}

// exclusive runs work while no call runs.
func (d *Device) exclusive(function string, work func() error) error {
	return d.locked(function, (*sync.RWMutex).Lock, (*sync.RWMutex).Unlock, work)
}

// release runs work while no call runs and no work is queued. The card may be nil.
func (c *card) release(function string, work func() error) error {
	return unlessClosed((&Device{card: c}).exclusive(function, func() error {
		for q := range c.allQueues {
			c.drain(q) // whose error is kept for Wait
		}
		return work()
	}))
}

// unlessClosed drops the error of a device that is not open, which has nothing to release.
func unlessClosed(err error) error {
	if errors.Is(err, ErrClosed) || errors.Is(err, ErrNoDevice) {
		return nil
	}
	return err
}

// locked runs work on an open device or stream, and names the function in its error.
func (d *Device) locked(function string, lock, unlock func(*sync.RWMutex), work func() error) error {
	err := ErrNoDevice
	if d.cardOrNil() != nil {
		lock(&d.mutex)
		defer unlock(&d.mutex)
		if d.closed || d.queue != nil && d.queue.closed {
			err = ErrClosed
		} else {
			err = work()
		}
	}
	if err != nil {
		return fmt.Errorf("gpu.%s: %w", function, err)
	}
	return nil
}
