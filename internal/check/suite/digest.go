package suite

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// DigestCases returns the inputs of the kernel's digest. The typical ones
// come in a run, so that whole blocks take the ordinary path.
func (k Kernel) DigestCases() []Case {
	r := Seeded(1)
	if k.Lines > 0 || k.Scans() {
		return k.Cases(Typical, r, 10007)
	}
	if every := k.Every(); every != nil {
		return every
	}
	return slices.Concat(k.Cases(Typical, r, 4096), k.Cases(Mixed, r, 8191), k.Grid(700))
}

// Digest returns a hash of the outputs that does not depend on the byte order.
func Digest(outputs []Slice) string {
	hash := sha256.New()
	for _, s := range outputs {
		for chunk := range slices.Chunk(s.Bytes, 1<<16) {
			if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
				chunk = slices.Clone(chunk)
				for part := range slices.Chunk(chunk, s.Elem.PartSize()) {
					slices.Reverse(part)
				}
			}
			hash.Write(chunk)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:6])
}

// DigestFile holds a line for each kernel: its name, its digest, and the vecmath.Revision that set it.
const DigestFile = "testdata/digests.txt"

// A Recorded is a committed digest.
type Recorded struct {
	Digest   string
	Revision int
}

// ReadDigests parses a [DigestFile].
func ReadDigests(path string) (map[string]Recorded, error) {
	text, err := os.ReadFile(path)
	digests := map[string]Recorded{}
	for line := range strings.Lines(string(text)) {
		var name string
		var r Recorded
		if _, err := fmt.Sscan(line, &name, &r.Digest, &r.Revision); err != nil {
			return nil, fmt.Errorf("%s: %q: %w", path, line, err)
		}
		digests[name] = r
	}
	return digests, err
}

// WriteDigests writes a [DigestFile].
func WriteDigests(path string, digests map[string]Recorded) error {
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(digests)) {
		text = fmt.Appendln(text, name, digests[name].Digest, digests[name].Revision)
	}
	return os.WriteFile(path, text, 0o666)
}
