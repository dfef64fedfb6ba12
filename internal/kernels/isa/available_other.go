//go:build purego || !((amd64 && !openbsd) || arm64)

package isa

const hasX86 = false

// Available returns the levels that this program can run here.
func Available() []Level { return []Level{Generic} }
