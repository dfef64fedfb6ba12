//go:build !race

// Package race shows the race detector what the assembly kernels read and write.
package race

// Enabled reports whether the race detector is on.
const Enabled = false

// Read does nothing without the race detector.
func Read[T any](*T, int) {}

// Write does nothing without the race detector.
func Write[T any](*T, int) {}
