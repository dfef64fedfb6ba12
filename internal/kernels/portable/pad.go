package portable

// pad copies x to the start of dst, and fills the rest with the padding.
func pad[T float32 | float64](dst, x []T, padding T) {
	for i := copy(dst, x); i < len(dst); i++ {
		dst[i] = padding
	}
}
