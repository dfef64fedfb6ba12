package reduce

import "unsafe"

const (
	levelLength = 4 * group
	levels      = 13 // enough for 2**48 elements
)

// A Tree reduces elements that come a piece at a time. A line of level i stands for 8**(i+1) of theirs.
type Tree[T Element] struct {
	lines [levels][levelLength]T
	used  [levels]int
	top   int // the highest level in use
	op    Operation
}

// Room is memory for a Tree of any type.
type Room Tree[float64]

// Start returns an empty tree in r.
func Start[T Element](r *Room, op Operation) *Tree[T] {
	t := Resume[T](r)
	t.op, t.top, t.used[0] = op, 0, 0
	return t
}

// Resume returns the tree that was started in r.
func Resume[T Element](r *Room) *Tree[T] { return (*Tree[T])(unsafe.Pointer(r)) }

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
		room := t.lines[level][t.used[level]:]
		taken := min(len(x), len(room)*lines)
		t.used[level] += len(foldLines(t.op, room, x[:taken]))
		x = x[taken:]
	}
}

// carry empties a level into the next.
func (t *Tree[T]) carry(level int) {
	t.add(level+1, t.lines[level][:t.used[level]])
	t.used[level] = 0
}

// gather carries all to the top level, and returns that.
func (t *Tree[T]) gather() []T {
	for level := 0; level < t.top; level++ {
		t.carry(level)
	}
	return t.lines[t.top][:t.used[t.top]]
}

// Line ends the reduction of a subtree, which must not be empty.
func (t *Tree[T]) Line() []T {
	x := t.gather()
	for len(x) > columns {
		x = foldLines(t.op, x, x)
	}
	return x
}

// Result ends the reduction.
func (t *Tree[T]) Result() T { return Of(t.op, t.gather()) }
