package num

import "strconv"

// Rounding says which neighbouring value stands for a result that its type cannot hold.
type Rounding uint8

// The rounding modes of IEEE 754.
const (
	ToNearestEven Rounding = iota // the nearer one; of two equally near, the even one
	ToZero                        // the one of smaller magnitude
	ToNegativeInf                 // the smaller one
	ToPositiveInf                 // the larger one
)

// String returns the name of the mode's constant.
func (r Rounding) String() string {
	if r > ToPositiveInf {
		return "Rounding(" + strconv.Itoa(int(r)) + ")"
	}
	return [...]string{"ToNearestEven", "ToZero", "ToNegativeInf", "ToPositiveInf"}[r]
}
