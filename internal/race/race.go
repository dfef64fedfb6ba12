//go:build race

// Package race shows the race detector what the assembly kernels read and write.
package race

import (
	"runtime"

	"github.com/devmath-go/devmath/internal/operand"
)

// Enabled reports whether the race detector is on.
const Enabled = true

// Read records a read of the span.
func Read(s operand.Span) { runtime.RaceReadRange(s.Base, s.Len*s.Size) }

// Write records a write of the span.
func Write(s operand.Span) { runtime.RaceWriteRange(s.Base, s.Len*s.Size) }
