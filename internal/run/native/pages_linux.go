//go:build !purego && !android && (amd64 || arm64)

package native

import (
	"errors"
	"io/fs"
	"syscall"
)

// mapExecutable returns new pages that hold the contents, and can be read and run but not written.
func mapExecutable(contents []byte) ([]byte, error) {
	pages, err := syscall.Mmap(-1, 0, len(contents), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		return nil, err
	}
	copy(pages, contents)
	if err := syscall.Mprotect(pages, syscall.PROT_READ|syscall.PROT_EXEC); err != nil {
		unmap(pages)
		return nil, err
	}
	synchronize(pages)
	return pages, nil
}

// isRefusal reports whether a policy forbids executable pages: SELinux says EACCES, and systemd EPERM.
func isRefusal(err error) bool { return errors.Is(err, fs.ErrPermission) }

// unmap has nobody to report a failure to, which would only leave the pages mapped.
func unmap(pages []byte) { _ = syscall.Munmap(pages) }
