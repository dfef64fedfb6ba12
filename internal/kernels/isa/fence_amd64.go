//go:build !purego

package isa

// Fence orders the stores that have gone past the cache before any that follow.
func Fence()
