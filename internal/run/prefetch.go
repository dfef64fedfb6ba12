//go:build (amd64 || arm64) && !purego

package run

// prefetch starts to bring some bytes into the cache. It is only a hint, so any address will do.
func prefetch(address uintptr, bytes int)
