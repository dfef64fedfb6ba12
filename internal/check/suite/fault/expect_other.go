//go:build !unix && !windows

package fault

import "testing"

// Expect skips the test.
func Expect(t *testing.T, n int, read func(x []float32) error) {
	t.Skip("needs pages that cannot be read")
}
