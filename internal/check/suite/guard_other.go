//go:build !unix && !windows

package suite

import "testing"

func guarded(t testing.TB, size int) []byte {
	t.Log("no guard pages on this system")
	return make([]byte, 3*size)
}
