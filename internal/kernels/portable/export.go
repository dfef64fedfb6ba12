package portable

// The helpers of the kernels, for those that devmathgen writes in other packages.

func Choose[T uint32 | uint64](cond bool, a, b T) T { return choose(cond, a, b) }
func Choose32(cond bool, a, b float32) float32      { return choose32(cond, a, b) }
func Choose64(cond bool, a, b float64) float64      { return choose64(cond, a, b) }
func Divide[T uint32 | uint64](a, b T) T            { return divide(a, b) }
func Fma32(a, b, c float32) float32                 { return fma32(a, b, c) }
func MulHigh32(a, b uint32) uint32                  { return mulHigh32(a, b) }
func MulHigh64(a, b uint64) uint64                  { return mulHigh64(a, b) }
