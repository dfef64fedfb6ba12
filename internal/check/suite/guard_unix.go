//go:build unix

package suite

import (
	"testing"

	"golang.org/x/sys/unix"
)

// guarded returns three regions of a size, of which the outer two fault when touched.
func guarded(t testing.TB, size int) []byte {
	region, err := unix.Mmap(-1, 0, 3*size, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err == nil {
		t.Cleanup(func() { unix.Munmap(region) })
		err = unix.Mprotect(region[size:2*size], unix.PROT_READ|unix.PROT_WRITE)
	}
	if err != nil {
		t.Fatal(err)
	}
	return region
}
