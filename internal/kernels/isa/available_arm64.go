//go:build !purego

package isa

const hasX86 = false

// Available returns the levels that this program can run here, the best last. Go requires NEON on arm64.
func Available() []Level { return []Level{Generic, NEON} }
