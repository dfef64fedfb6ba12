package num

import (
	"encoding/binary"
	"fmt"
	"unsafe"
)

// fromBytes returns the same memory as 16-bit values, if that is how the machine would read it.
func fromBytes[H Half](function string, b []byte) ([]H, error) {
	start := unsafe.Pointer(unsafe.SliceData(b))
	switch {
	case len(b) == 0:
		return nil, nil
	case len(b)%2 != 0:
		return nil, fmt.Errorf("num.%s: %d bytes are not a whole number of 16-bit values", function, len(b))
	case uintptr(start)%2 != 0:
		return nil, fmt.Errorf("num.%s: the bytes start at an odd address; copy them with encoding/binary", function)
	case binary.NativeEndian.Uint16([]byte{1, 0}) != 1:
		return nil, fmt.Errorf("num.%s: this machine is big-endian; copy the bytes with encoding/binary", function)
	}
	return unsafe.Slice((*H)(start), len(b)/2), nil
}

// marshalBits returns the bytes of an encoding, the low one first.
func marshalBits[U uint8 | uint16](bits U) []byte {
	return binary.LittleEndian.AppendUint16(nil, uint16(bits))[:unsafe.Sizeof(bits)]
}

// unmarshalBits is the inverse of marshalBits.
func unmarshalBits[U uint8 | uint16](bits *U, typeName string, data []byte) error {
	if size := int(unsafe.Sizeof(*bits)); len(data) != size {
		return fmt.Errorf("num.%s.UnmarshalBinary: got %d bytes, but needs %d", typeName, len(data), size)
	}
	var padded [2]byte
	copy(padded[:], data)
	*bits = U(binary.LittleEndian.Uint16(padded[:]))
	return nil
}
