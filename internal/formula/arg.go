package formula

import "unsafe"

// A Role says what an argument is.
type Role uint8

// The roles.
const (
	Slice Role = iota + 1
	Scalar
	RowLength
	Cores
)

// An Arg is an argument or a setting of a run. It is kept small, as a short run spends much of its time on these.
type Arg struct {
	Name   string
	Base   unsafe.Pointer // of a slice on the host
	Value  uint64         // a slice's length, a scalar's [Number.Bits], or a setting
	Device *DeviceSlice   // nil on the host
	Role   Role
	Type   Type
}

// A DeviceSlice is what package gpu adds to an argument.
type DeviceSlice struct {
	Address uintptr
	Buffer  Buffer
	Err     error // what makes the slice unusable
}

// A Buffer owns memory on a device.
type Buffer interface{ OnDevice() }
