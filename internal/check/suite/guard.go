package suite

import (
	"testing"
	"unsafe"
)

// Guarded returns n elements that end where the memory that can be touched does. They last as long as the test.
func Guarded[T any](t testing.TB, n int) []T {
	all := BetweenGuards[T](t, n)
	return all[len(all)-n:]
}

// BetweenGuards returns all the elements in some whole pages, which are at least n. The memory before and after them cannot be touched.
func BetweenGuards[T any](t testing.TB, n int) []T {
	const page = 64 << 10 // the largest there is
	bytes := n * int(unsafe.Sizeof(*new(T)))
	return View[T](Slice{Bytes: guarded(t, max((bytes+page-1)/page, 1)*page)})
}
