//go:build (amd64 || arm64) && !purego

package asm

// Fence orders the stores that have gone past the cache before any that follow.
func Fence()
