//go:build !purego

package native

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// mapExecutable returns new pages that hold the contents, and can be read and run but not written.
func mapExecutable(contents []byte) ([]byte, error) {
	size := uintptr(len(contents))
	address, err := windows.VirtualAlloc(0, size, windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	pages := unsafe.Slice((*byte)(unsafe.Add(nil, address)), size)
	copy(pages, contents)
	var before uint32
	if err := windows.VirtualProtect(address, size, windows.PAGE_EXECUTE_READ, &before); err != nil {
		unmap(pages)
		return nil, err
	}
	synchronize(pages)
	return pages, nil
}

// unmap has nobody to report a failure to, which would only leave the pages mapped.
func unmap(pages []byte) {
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(unsafe.SliceData(pages))), 0, windows.MEM_RELEASE)
}
