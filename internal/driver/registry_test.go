//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"os"
	"syscall"
	"testing"
	"unsafe"
)

func TestRegisterMappings(t *testing.T) {
	const size = 64 << 10
	file := must(os.Open(must(os.Executable())))
	defer file.Close()
	for name, c := range map[string]struct {
		fd, protection, flags int
		want                  mapping
	}{
		"writable":     {-1, syscall.PROT_READ | syscall.PROT_WRITE, syscall.MAP_ANON | syscall.MAP_PRIVATE, mapping{}},
		"anonymous":    {-1, syscall.PROT_READ, syscall.MAP_ANON | syscall.MAP_PRIVATE, mapping{readOnly: true}},
		"shared file":  {int(file.Fd()), syscall.PROT_READ, syscall.MAP_SHARED, mapping{readOnly: true}},
		"private file": {int(file.Fd()), syscall.PROT_READ, syscall.MAP_PRIVATE, mapping{readOnly: true, privateFile: true}},
	} {
		t.Run(name, func(t *testing.T) {
			memory := must(syscall.Mmap(c.fd, 0, size, c.protection, c.flags))
			defer syscall.Munmap(memory)
			start := unsafe.Pointer(&memory[0])
			if got := must(mappingOf(span{uintptr(start), uintptr(start) + size})); got != c.want {
				t.Fatalf("got %+v, want %+v", got, c.want)
			}
			info := findDevices(t)[0]
			d := must(info.Open())
			defer d.Close()
			r := must(d.Register(start, size))
			if pageable := c.want.privateFile || c.want.readOnly && info.Platform == ROCm; r.ReadOnly != c.want.readOnly || r.Pageable != pageable {
				t.Errorf("got %+v", r)
			}
			check(t, r.Release())
		})
	}
}
