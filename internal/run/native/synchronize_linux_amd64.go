//go:build !purego && !android

package native

// synchronize has nothing to do, as x86 keeps its caches coherent.
func synchronize([]byte) {}
