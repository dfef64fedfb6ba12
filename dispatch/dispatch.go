// Package dispatch picks the kernels that suit the CPU: AVX-512, AVX2, NEON or portable Go.
// They all give the same bits.
//
// The environment variable DEVMATH_ISA, set to generic, avx2, avx512 or neon, lowers the choice.
// A value that is unknown, or that the machine cannot run, is reported on standard
// error, and the best kernels are used. The build tag purego leaves only portable Go.
//
// Only [Active] is a stable API. The other functions check nothing: call package vecmath.
package dispatch

import "github.com/devmath-go/devmath/internal/kernels/isa"

// Active returns the name of the kernels in use: "avx512", "avx2", "neon" or "generic".
func Active() string { return isa.Active.String() }
