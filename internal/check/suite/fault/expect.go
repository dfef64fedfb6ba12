//go:build unix || windows

package fault

import (
	"os"
	"runtime/debug"
	"testing"
	"unsafe"
)

// Expect calls read on n elements of which one page cannot be read, with that
// page in several places. Each call must end in the panic of a fault on that page.
func Expect(t *testing.T, n int, read func(x []float32) error) {
	t.Helper()
	memory, release, err := mapPages(4 * n)
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))

	const places = 8
	for i := range places {
		page := memory[i*len(memory)/places:][:os.Getpagesize()]
		if err := protect(page, unreadable); err != nil {
			t.Fatal(err)
		}
		cause := Recovered(func() { err = read(unsafe.Slice((*float32)(unsafe.Pointer(&memory[0])), n)) })
		fault, ok := cause.(interface{ Addr() uintptr })
		if !ok || fault.Addr()-uintptr(unsafe.Pointer(&page[0])) >= uintptr(len(page)) {
			t.Errorf("page %d: recovered %v, with the error %v", i, cause, err)
		}
		if err := protect(page, readable); err != nil {
			t.Fatal(err)
		}
	}
}
