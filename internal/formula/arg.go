package formula

import (
	"math"
	"unsafe"
)

// An Arg is an argument or a setting of a run.
//
// A short run spends much of its time on these. So an Arg is packed into four fields
// of one word each, which is the most that Go's compiler keeps in registers.
type Arg struct {
	header
	nameData *byte
	pointer  unsafe.Pointer // to the elements, to a DeviceSlice, or to a scalar's Number.Imag unless that is zero
	value    uint64         // a slice's length, a scalar's Number.Bits, or a setting
}

type header struct {
	nameLength uint32
	role       role
	typ        Type
	// A matrix has its stride in the upper half of the value, and so the upper bits of its length here.
	lengthHigh uint16
}

type role uint8

const (
	hostSlice role = iota + 1
	deviceSlice
	hostMatrix
	deviceMatrix
	badStride // a matrix whose stride, which is its value, is out of range
	scalar
	rowCount
	rowLength
	cores
)

func namedArg(r role, name string, t Type, pointer unsafe.Pointer, value uint64) Arg {
	return Arg{header{nameLength: uint32(len(name)), role: r, typ: t}, unsafe.StringData(name), pointer, value}
}

func (a *Arg) name() string { return unsafe.String(a.nameData, a.nameLength) }

// SliceArg gives n elements on the host.
func SliceArg(name string, t Type, elements unsafe.Pointer, n int) Arg {
	return namedArg(hostSlice, name, t, elements, uint64(n))
}

// DeviceArg gives n elements on a device.
func DeviceArg(name string, t Type, s *DeviceSlice, n int) Arg {
	return namedArg(deviceSlice, name, t, unsafe.Pointer(s), uint64(n))
}

// mostStride is the greatest that a matrix may have.
const mostStride = math.MaxInt32

// WithStride returns an array as a matrix, whose rows start so many elements apart.
func (a Arg) WithStride(stride int) Arg {
	if stride <= 0 || stride > mostStride {
		a.role, a.value = badStride, uint64(stride)
		return a
	}
	a.role += hostMatrix - hostSlice
	a.lengthHigh, a.value = uint16(a.value>>32), uint64(stride)<<32|a.value&math.MaxUint32
	return a
}

// withoutStride is the inverse of [Arg.WithStride].
func (a Arg) withoutStride() (array Arg, stride int) {
	stride = int(a.value >> 32)
	a.role -= hostMatrix - hostSlice
	a.value = uint64(a.lengthHigh)<<32 | a.value&math.MaxUint32
	return a, stride
}

// HostArray is the inverse of [SliceArg] and [Arg.WithStride]. For any other argument, it returns no elements.
func (a Arg) HostArray() (name string, t Type, elements unsafe.Pointer, n, stride int) {
	if a.role == hostMatrix {
		a, stride = a.withoutStride()
	}
	if a.role != hostSlice {
		return "", 0, nil, 0, 0
	}
	return a.name(), a.typ, a.pointer, int(a.value), stride
}

// ScalarArg gives a parameter.
func ScalarArg(name string, n Number) Arg {
	a := namedArg(scalar, name, n.Type, nil, n.Bits)
	if n.Imag != 0 {
		a.pointer = unsafe.Pointer(new(n.Imag))
	}
	return a
}

// number is the inverse of [ScalarArg].
func (a *Arg) number() Number {
	n := Number{Type: a.typ, Bits: a.value}
	if a.pointer != nil {
		n.Imag = *(*uint64)(a.pointer)
	}
	return n
}

// RowsArg sets the number of rows.
func RowsArg(n int) Arg { return Arg{header: header{role: rowCount}, value: uint64(n)} }

// RowLengthArg sets the number of columns.
func RowLengthArg(n int) Arg { return Arg{header: header{role: rowLength}, value: uint64(n)} }

// CoresArg limits the goroutines of a run.
func CoresArg(n int) Arg { return Arg{header: header{role: cores}, value: uint64(n)} }

// A DeviceSlice is where an array of package gpu is.
type DeviceSlice struct {
	Address uintptr
	Buffer  Buffer
	Err     error // what makes the array unusable
}

// A Buffer owns memory on a device.
type Buffer interface{ OnDevice() }
