package reduce

import (
	"unsafe"

	"github.com/devmath-go/devmath/num"
)

const (
	levelLength = 4 * group
	levels      = 13 // enough for 2**48 elements
)

// A Tree reduces elements that come a piece at a time. A row of level i stands for 8**(i+1) of theirs.
type Tree[T num.Float] struct {
	rows [levels][levelLength]T
	last [group]T
	used [levels]int
	top  int // the highest level in use
	op   Operation
}

// Room is memory for a Tree of either type.
type Room Tree[float64]

// Start returns an empty tree in r.
func Start[T num.Float](r *Room, op Operation) *Tree[T] {
	t := Resume[T](r)
	t.op, t.top, t.used[0] = op, 0, 0
	return t
}

// Resume returns the tree that was started in r.
func Resume[T num.Float](r *Room) *Tree[T] { return (*Tree[T])(unsafe.Pointer(r)) }

// Add takes the next piece. The length of each but the last must be a multiple of 128.
func (t *Tree[T]) Add(x []T) { t.add(0, x) }

func (t *Tree[T]) add(level int, x []T) {
	if level > t.top {
		t.top, t.used[level] = level, 0
	}
	for len(x) > 0 {
		if t.used[level] == levelLength {
			t.carry(level)
		}
		room := t.rows[level][t.used[level]:]
		if len(x) < group {
			x = padded(t.op, t.last[:copy(t.last[:], x)], group)
		}
		made := min(len(room), len(x)/group*columns)
		foldRows(t.op, room[:made], x[:made*rows])
		t.used[level] += made
		x = x[made*rows:]
	}
}

func (t *Tree[T]) carry(level int) {
	t.add(level+1, t.rows[level][:t.used[level]])
	t.used[level] = 0
}

// gather carries all to the top level, and returns that.
func (t *Tree[T]) gather() []T {
	for level := 0; level < t.top; level++ {
		t.carry(level)
	}
	return t.rows[t.top][:t.used[t.top]]
}

// Row ends the reduction of a subtree, which must not be empty.
func (t *Tree[T]) Row() []T { return toRow(t.op, t.gather()) }

// Result ends the reduction.
func (t *Tree[T]) Result() T { return finish(t.op, t.gather()) }

// Of reduces x in an empty tree.
func (t *Tree[T]) Of(x []T) T {
	if len(x) <= columns {
		return finish(t.op, t.last[:copy(t.last[:], x)])
	}
	t.Add(x)
	return t.Result()
}

// Each sets every element of dst to the reduction of one run of x, of the given length.
func Each[T num.Float](r *Room, op Operation, dst, x []T, length int) {
	const most = levelLength * rows
	if length%group != 0 || length > most || length == 0 {
		for i := range dst {
			dst[i] = Start[T](r, op).Of(x[i*length:][:length])
		}
		return
	}
	// Runs of whole groups can share their calls of the kernel.
	t := Resume[T](r)
	for len(x) > 0 {
		runs := min(len(dst), most/length)
		batch, left := x[:runs*length], length
		for ; left%group == 0; left /= rows {
			foldRows(op, t.rows[0][:len(batch)/rows], batch)
			batch = t.rows[0][:len(batch)/rows]
		}
		for i := range runs {
			run := batch[i*left:][:left]
			if left > columns {
				run = toRow(op, t.rows[1][:copy(t.rows[1][:], run)])
			}
			dst[i] = canonical(foldColumns(op, run))
		}
		dst, x = dst[runs:], x[runs*length:]
	}
}
