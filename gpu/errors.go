package gpu

import (
	"errors"

	"github.com/devmath-go/devmath/internal/driver"
)

// The causes of errors, for [errors.Is].
var (
	ErrNoDevice    = errors.New("no GPU")
	ErrOutOfMemory error // the device's memory, pinned memory or staging memory has run out
	ErrDeviceLost  error // the driver does no more work for this process
	ErrCompile     = errors.New("the kernel failed to compile")
	ErrLaunch      = errors.New("the kernel failed to launch")
	ErrClosed      = errors.New("the device is closed")
	ErrFreed       = errors.New("the buffer is freed")
	ErrWrongDevice = errors.New("the buffer belongs to another device")
)

// The driver makes these two. They are set here, so that the documentation names no internal package.
func init() { ErrOutOfMemory, ErrDeviceLost = driver.ErrOutOfMemory, driver.ErrDeviceLost }
