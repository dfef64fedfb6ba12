//go:build !race

// Package race shows the race detector what the assembly kernels read and write.
package race

import "github.com/devmath-go/devmath/internal/operand"

// Enabled reports whether the race detector is on.
const Enabled = false

// Read does nothing without the race detector.
func Read(operand.Span) {}

// Write does nothing without the race detector.
func Write(operand.Span) {}
