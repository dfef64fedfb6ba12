//go:build !amd64 || purego

package isa

// Fence has nothing to do, as only x86 kernels store past the cache.
func Fence() {}
