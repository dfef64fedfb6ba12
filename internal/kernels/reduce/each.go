package reduce

// Each sets every element of dst to the reduction of the next length elements of x.
func Each[T Element](r *Room, op Operation, dst, x []T, length int) {
	if eachShort(op, dst, x, length) {
		return
	}
	if length > levelLength*lines {
		for i := range dst {
			t := Start[T](r, op)
			t.Add(x[i*length:][:length])
			dst[i] = t.Result()
		}
		return
	}
	// A batch of runs goes down a level at a time, so that they share their calls where they can.
	room := Resume[T](r).lines[0][:]
	for batch := levelLength / foldedLength(length); len(dst) > 0; {
		runs := min(len(dst), batch)
		level, left := x[:runs*length], length
		for !eachShort(op, dst[:runs], level, left) {
			level, left = foldEach(op, room, level, left), foldedLength(left)
		}
		dst, x = dst[runs:], x[runs*length:]
	}
}

// foldedLength returns how many elements [foldLines] makes of so many.
func foldedLength(length int) int { return (length + group - 1) / group * columns }

// foldEach is [foldLines] for each run of x, of the given length.
func foldEach[T Element](op Operation, dst, x []T, length int) []T {
	if length%group == 0 {
		return foldLines(op, dst, x)
	}
	made := 0
	for ; len(x) > 0; x = x[length:] {
		made += len(foldLines(op, dst[made:], x[:length]))
	}
	return dst[:made]
}
