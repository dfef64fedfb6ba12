package portable

// Pad copies x to the start of dst, and fills the rest with the padding.
func Pad[T any](dst, x []T, padding T) {
	for i := copy(dst, x); i < len(dst); i++ {
		dst[i] = padding
	}
}
