//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"fmt"
	"os"
	"strings"
)

// A mapping says what is true of any part of some memory.
type mapping struct {
	readOnly    bool
	privateFile bool // it is a file that is mapped copy-on-write
}

// mappingOf asks the kernel how a span is mapped.
func mappingOf(s span) (m mapping, err error) {
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		return m, err
	}
	for line := range strings.Lines(string(maps)) {
		var area span
		var permissions, offset, device string // permissions are such as r--p or rw-s
		var inode uint64
		if _, err := fmt.Sscanf(line, "%x-%x %s %s %s %d", &area.start, &area.end, &permissions, &offset, &device, &inode); err != nil {
			return m, fmt.Errorf("/proc/self/maps: %w", err)
		}
		if area.overlaps(s) {
			m.readOnly = m.readOnly || strings.HasPrefix(permissions, "r-")
			m.privateFile = m.privateFile || inode != 0 && strings.HasSuffix(permissions, "p")
		}
	}
	return m, nil
}
