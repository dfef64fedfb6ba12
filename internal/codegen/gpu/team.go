package gpu

import (
	"math/bits"

	"github.com/devmath-go/devmath/internal/ir"
)

// A team is the threads that take one row, or one segment of a long row, which is called a row here too.
// Its size is a power of two, up to a block. The values are those of one member.
type team struct {
	*thread
	size int
	// ragged says that batches often reach past the end of the row, so that a branch around each element pays.
	ragged bool

	inBlock, inTeam value // the thread's numbers
	row, start      value // the row's number and its first element, in 64 bits
	length          value // in 32 bits, as columns are; not positive for a team past the last row

	exchanges int // how many calls of exchange there have been
}

// teams cuts n elements into rows of a length, both in 64 bits, and returns the thread's team.
func (t *thread) teams(size int, n, length value) *team {
	m := &team{thread: t, size: size, inBlock: t.define(int32Type, t.dialect.threadIndex, statement{})}
	m.inTeam, m.row = m.inBlock, t.zeroExtend(t.define(int32Type, t.dialect.blockIndex, statement{}))
	if size < Threads {
		m.inTeam = t.and(m.inBlock, t.int32(size-1))
		m.row = t.add(t.multiply(m.row, t.int64(Threads/size)), t.zeroExtend(t.shiftRight(m.inBlock, log2(size))))
	}
	m.start = t.multiply(m.row, length)
	m.length = t.resize(t.op(ir.OpIMin, t.subtract(n, m.start), length), ir.W32)
	return m
}

func log2(powerOfTwo int) int { return bits.TrailingZeros(uint(powerOfTwo)) }

// hasRow is false in the teams that only fill up the last block. Those must still meet every barrier.
func (t *team) hasRow() value { return t.less(t.int32(0), t.length) }

// inFirst is true in the first so many threads of a team that has a row.
func (t *team) inFirst(threads int) value {
	return t.and(t.hasRow(), t.less(t.inTeam, t.int32(threads)))
}
