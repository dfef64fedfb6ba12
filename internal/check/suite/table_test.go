package suite

import (
	"testing"

	"github.com/devmath-go/devmath/internal/kernels/tiled"
)

// A table would keep the other tests from the code of each back end.
func init() { tiled.NoTables = true }

// TestTables makes enough calls to fill any table of a 16-bit function. Short ones use that on every back end.
func TestTables(t *testing.T) {
	const short, callsToFill = 13, 1 << 13
	tiled.NoTables = false
	defer func() { tiled.NoTables = true }()
	recorded, err := ReadDigests(DigestFile)
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range Elementwise() {
		if k.Widening == nil || len(k.Params) != 2 {
			continue
		}
		args := Arguments(k.Params, k.Every())
		k.Repeat([]Slice{args[0].Cut(0, 1), args[1].Cut(0, 1)}, callsToFill)
		for start, n := 0, args[0].Len(); start < n; start += short {
			end := min(start+short, n)
			k.Vector([]Slice{args[0].Cut(start, end), args[1].Cut(start, end)})
		}
		if got, want := Digest(args[:1]), recorded[k.Name].Digest; got != want {
			t.Errorf("%s: digest %s, want %q", k.Name, got, want)
		}
	}
}
