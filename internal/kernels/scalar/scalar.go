// Package scalar holds the fastest way to compute one element, for the kernels that need FMA.
// On amd64, where Go cannot count on that instruction, it is assembly for everyday inputs,
// which leaves the others to package portable. All but this file is generated.
package scalar

import "github.com/devmath-go/devmath/internal/kernels/isa"

// Level is how the assembly finds the level in use: it cannot spell another package's import path.
var Level = &isa.Active
