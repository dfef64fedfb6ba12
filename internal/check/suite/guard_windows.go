package suite

import (
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

// guarded returns three regions of a size, of which the outer two fault when touched.
func guarded(t testing.TB, size int) []byte {
	address, err := windows.VirtualAlloc(0, uintptr(3*size), windows.MEM_RESERVE, windows.PAGE_NOACCESS)
	if err == nil {
		t.Cleanup(func() { windows.VirtualFree(address, 0, windows.MEM_RELEASE) })
		_, err = windows.VirtualAlloc(address+uintptr(size), uintptr(size), windows.MEM_COMMIT, windows.PAGE_READWRITE)
	}
	if err != nil {
		t.Fatal(err)
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), 3*size)
}
