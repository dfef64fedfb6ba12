//go:build !(amd64 || arm64) || purego

package run

func prefetch(address uintptr, bytes int) {}
