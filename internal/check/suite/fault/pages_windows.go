package fault

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

const readable, unreadable = windows.PAGE_READONLY, windows.PAGE_NOACCESS

func mapPages(size int) (memory []byte, release func() error, err error) {
	address, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE|windows.MEM_COMMIT, readable)
	if err != nil {
		return nil, nil, err
	}
	release = func() error { return windows.VirtualFree(address, 0, windows.MEM_RELEASE) }
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), size), release, nil
}

func protect(pages []byte, access uint32) error {
	var before uint32
	return windows.VirtualProtect(uintptr(unsafe.Pointer(&pages[0])), uintptr(len(pages)), access, &before)
}
