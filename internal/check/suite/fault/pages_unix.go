//go:build unix

package fault

import "golang.org/x/sys/unix"

const readable, unreadable = unix.PROT_READ, unix.PROT_NONE

func mapPages(size int) (memory []byte, release func() error, err error) {
	memory, err = unix.Mmap(-1, 0, size, readable, unix.MAP_ANON|unix.MAP_PRIVATE)
	return memory, func() error { return unix.Munmap(memory) }, err
}

func protect(pages []byte, access int) error { return unix.Mprotect(pages, access) }
