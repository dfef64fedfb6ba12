//go:build !purego

package native

import (
	"errors"
	"io/fs"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32              = windows.NewLazySystemDLL("kernel32.dll")
	flushInstructionCache = kernel32.NewProc("FlushInstructionCache")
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
	// x86 keeps its caches coherent, but Windows asks for this, and may be emulating x86.
	if done, _, err := flushInstructionCache.Call(uintptr(windows.CurrentProcess()), address, size); done == 0 {
		unmap(pages)
		return nil, err
	}
	return pages, nil
}

// isRefusal reports whether a policy, such as Arbitrary Code Guard, forbids executable pages.
func isRefusal(err error) bool {
	return errors.Is(err, windows.ERROR_DYNAMIC_CODE_BLOCKED) || errors.Is(err, fs.ErrPermission)
}

// unmap has nobody to report a failure to, which would only leave the pages mapped.
func unmap(pages []byte) {
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(unsafe.SliceData(pages))), 0, windows.MEM_RELEASE)
}
