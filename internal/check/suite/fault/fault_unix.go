//go:build unix

package fault

import (
	"os"
	"runtime/debug"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Expect calls read on n elements of which one page cannot be read, with that
// page in several places. Each call must end in the panic of a fault on that page.
func Expect(t *testing.T, n int, read func(x []float32) error) {
	t.Helper()
	memory, err := unix.Mmap(-1, 0, 4*n, unix.PROT_READ, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Munmap(memory)
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))

	const places = 8
	for i := range places {
		page := memory[i*len(memory)/places:][:os.Getpagesize()]
		if err := unix.Mprotect(page, unix.PROT_NONE); err != nil {
			t.Fatal(err)
		}
		cause := Recovered(func() { err = read(unsafe.Slice((*float32)(unsafe.Pointer(&memory[0])), n)) })
		fault, ok := cause.(interface{ Addr() uintptr })
		if !ok || fault.Addr()-uintptr(unsafe.Pointer(&page[0])) >= uintptr(len(page)) {
			t.Errorf("page %d: recovered %v, with the error %v", i, cause, err)
		}
		if err := unix.Mprotect(page, unix.PROT_READ); err != nil {
			t.Fatal(err)
		}
	}
}
