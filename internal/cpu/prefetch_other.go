//go:build !(amd64 || arm64) || purego

package cpu

func prefetch(address uintptr, bytes int) {}
