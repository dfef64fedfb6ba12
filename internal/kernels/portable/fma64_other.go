//go:build !wasm

package portable

import "math"

// FMA64 returns a*b + c, rounded once.
func FMA64(a, b, c float64) float64 { return math.FMA(a, b, c) }
