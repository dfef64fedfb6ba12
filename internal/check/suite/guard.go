package suite

import (
	"testing"
	"unsafe"
)

// Guarded returns n elements that end where the memory that can be touched does. They last as long as the test.
func Guarded[T any](t testing.TB, n int) []T {
	const page = 64 << 10 // the largest there is
	bytes := n * int(unsafe.Sizeof(*new(T)))
	room := guarded(t, (bytes/page+1)*page)
	return View[T](Slice{Bytes: room[len(room)-bytes:]})
}
