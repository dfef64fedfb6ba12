package suite

import (
	"testing"
	"unsafe"
)

// largestPage is a multiple of the size of a page on every system.
const largestPage = 64 << 10

// Guarded returns n elements that end where the memory that can be touched does. They last as long as the test.
func Guarded[T any](t testing.TB, n int) []T {
	all := BetweenGuards[T](t, n)
	return all[len(all)-n:]
}

// BetweenGuards returns all the elements in some whole pages, which are at least n. The memory before and after them cannot be touched.
func BetweenGuards[T any](t testing.TB, n int) []T {
	size := max((n*int(unsafe.Sizeof(*new(T)))+largestPage-1)/largestPage, 1) * largestPage
	return View[T](Slice{Bytes: guarded(t, size)[size : 2*size]})
}

// Unreadable returns the bytes of a guard page.
func Unreadable(t testing.TB) []byte { return guarded(t, largestPage)[:largestPage] }
