package gensupport

import "github.com/devmath-go/devmath/internal/kernels/portable"

// What kernels in plain Go call. A package may have its own min and max, so those are here too.

func Min[T int | int32 | int64](a, b T) T { return min(a, b) }
func Max[T int | int32 | int64](a, b T) T { return max(a, b) }

func Choose[T uint32 | uint64](cond bool, a, b T) T { return portable.Choose(cond, a, b) }
func Choose32(cond bool, a, b float32) float32      { return portable.Choose32(cond, a, b) }
func Choose64(cond bool, a, b float64) float64      { return portable.Choose64(cond, a, b) }
func Divide[T uint32 | uint64](a, b T) T            { return portable.Divide(a, b) }
func FMA32(a, b, c float32) float32                 { return portable.FMA32(a, b, c) }
func FMA64(a, b, c float64) float64                 { return portable.FMA64(a, b, c) }
func MulHigh32(a, b uint32) uint32                  { return portable.MulHigh32(a, b) }
func MulHigh64(a, b uint64) uint64                  { return portable.MulHigh64(a, b) }
