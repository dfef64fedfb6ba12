package reduce

import "github.com/devmath-go/devmath/num"

// Each sets every element of dst to the reduction of the next length elements of x.
func Each[T num.Float](r *Room, op Operation, dst, x []T, length int) {
	switch {
	case eachUnrolled(op, dst, x, length):
	case length%group == 0 && length <= levelLength*rows:
		// Runs of whole groups can share a call of the kernel, which leaves shorter runs.
		room := Resume[T](r).rows[0][:]
		for batch := levelLength * rows / length; len(dst) > 0; {
			runs := min(len(dst), batch)
			eachAlone(op, dst[:runs], foldRows(op, room, x[:runs*length]), length/rows)
			dst, x = dst[runs:], x[runs*length:]
		}
	case length > stackRows*group:
		// A pass would borrow a workspace for each run.
		for i := range dst {
			t := Start[T](r, op)
			t.Add(x[i*length:][:length])
			dst[i] = t.Result()
		}
	default:
		eachAlone(op, dst, x, length)
	}
}

func eachAlone[T num.Float](op Operation, dst, x []T, length int) {
	if !eachUnrolled(op, dst, x, length) {
		for i := range dst {
			dst[i] = Of(op, x[i*length:][:length])
		}
	}
}
