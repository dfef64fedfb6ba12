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

// A Device is an open GPU. It holds its memory until it is closed.
// A nil Device stands for no GPU: the error of a call on it matches [ErrNoDevice].
type Device struct {
	info   Info
	driver driver.Device
	// Go slices take many short lanes, so that many cores can copy them to pinned memory.
	// Pinned slices need no such copy, and fill the bus only in longer pieces.
	lanes, longLanes *lanePool
	allowances       allowancePool

	// Calls hold this lock for reading. Free, Pin, Unpin and Close, which change what they may use, hold it for writing.
	mutex  sync.RWMutex
	closed bool
	pins   map[*pin]bool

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
	d := &Device{info: info, driver: opened, pins: map[*pin]bool{}}
	d.lanes, d.longLanes = newLanePool(opened, s.staging, 16, true), newLanePool(opened, s.staging, 4, false)
	openDevices.Store(d, true)
	if info.Platform == driver.ROCm {
		if err := d.selfCheck(); err != nil {
			return nil, errors.Join(fmt.Errorf("gpu.Open: %w: %s failed its check against the CPU: %w", ErrNoDevice, info.Name, err), d.Close())
		}
	}
	return d, nil
}

// Info describes the device. For a nil device it returns the zero Info.
func (d *Device) Info() Info {
	if d == nil {
		return Info{}
	}
	return d.info
}

// FreeMemory returns how many bytes of the device's memory no program has allocated.
func (d *Device) FreeMemory() (bytes int64, err error) {
	err = d.use("FreeMemory", func() error {
		bytes, err = d.driver.FreeMemory()
		return err
	})
	return bytes, err
}

// Close waits for running calls, frees all buffers and unpins all slices. A second Close does nothing.
func (d *Device) Close() error {
	return d.release("Close", func() error {
		d.closed = true
		defer openDevices.Delete(d)
		err := errors.Join(d.lanes.close(), d.longLanes.close(), d.allowances.close(d.driver))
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

// use runs work, during which the device stays open and no memory is freed or unpinned.
func (d *Device) use(function string, work func() error) error {
	return d.locked(function, (*sync.RWMutex).RLock, (*sync.RWMutex).RUnlock, work)
}

// release runs work while no call runs. A device that is not open has nothing to release.
func (d *Device) release(function string, work func() error) error {
	err := d.locked(function, (*sync.RWMutex).Lock, (*sync.RWMutex).Unlock, work)
	if errors.Is(err, ErrClosed) || errors.Is(err, ErrNoDevice) {
		return nil
	}
	return err
}

// locked runs work on an open device, and names the function in its error.
func (d *Device) locked(function string, lock, unlock func(*sync.RWMutex), work func() error) error {
	err := ErrNoDevice
	if d != nil && d.driver != nil {
		lock(&d.mutex)
		defer unlock(&d.mutex)
		if d.closed {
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
