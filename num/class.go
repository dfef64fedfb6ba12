package num

import "strconv"

// A Class is a kind of floating-point value. The numbers are those of OCML.
type Class uint8

// The classes.
const (
	NaN Class = iota
	Infinite
	Zero
	Subnormal
	Normal
)

// String returns the name of the class's constant.
func (c Class) String() string {
	if c > Normal {
		return "Class(" + strconv.Itoa(int(c)) + ")"
	}
	return [...]string{"NaN", "Infinite", "Zero", "Subnormal", "Normal"}[c]
}
