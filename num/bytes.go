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

// unmarshalBits sets an encoding from its two bytes, the low one first.
func unmarshalBits(bits *uint16, typeName string, data []byte) error {
	if len(data) != 2 {
		return fmt.Errorf("num.%s.UnmarshalBinary: got %d bytes, but needs 2", typeName, len(data))
	}
	*bits = binary.LittleEndian.Uint16(data)
	return nil
}
