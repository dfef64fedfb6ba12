package gpu

import (
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A team is the threads that take one row, or one segment of a long row, which is called a row here too.
// The values are those of one member.
type team struct {
	*thread
	layout
	end rowEnd

	inBlock, lane, warp value // the thread's numbers: in its block, among its team's lanes in a warp, and that of its warp in the team
	row, start          value // the row's number and its first element, in 64 bits
	hasRow              value // false in the teams that only fill up the last block, which must still take part in every exchange
	length, span        value // the columns of the row, and of each warp
	first               value // the thread's first column

	exchanges int // how many there have been through shared memory
}

// A rowEnd says where a row may end. The more is known, the fewer tests a thread makes.
type rowEnd uint8

const (
	anywhere    rowEnd = iota // even within a vector
	afterVector               // its length is a multiple of a vector's
	atCapacity                // its length is the greatest that the layout has room for
)

// teams cuts n elements into rows of a length, both in 64 bits, and returns the thread's team on each row that it takes at once.
func (t *thread) teams(l layout, end rowEnd, n, length, span value) []*team {
	t.mostThreads = l.mostThreads()
	m := team{thread: t, layout: l, end: end, span: span, hasRow: always, warp: t.int32(0)}
	m.inBlock = t.define(int32Type, t.dialect.threadIndex, statement{})
	m.lane = t.and(m.inBlock, t.int32(l.lanes-1))
	m.first = t.multiply(m.lane, t.int32(l.vector))

	row, teamsInBlock := t.zeroExtend(t.define(int32Type, t.dialect.blockIndex, statement{})), l.mostThreads()/l.lanes
	if above := t.shiftRight(m.inBlock, log2(l.lanes)); l.sharesBlock() {
		row = t.add(t.multiply(row, t.int64(teamsInBlock*l.rows)), t.zeroExtend(above))
	} else {
		m.warp, m.first = above, t.add(m.first, t.multiply(above, span))
	}

	all := make([]*team, l.rows)
	for i := range all {
		m := m
		m.row = t.add(row, t.int64(i*teamsInBlock))
		m.start = t.multiply(m.row, length)
		if m.length = t.resize(t.variable(length), ir.W32); l.sharesBlock() {
			m.hasRow = t.less(m.start, n)
		}
		if end == anywhere { // only the last segment of a lone row is shorter than the others
			m.length = t.resize(t.op(ir.OpIMin, t.subtract(n, m.start), length), ir.W32)
		}
		all[i] = &m
	}
	return all
}

// deposit moves bit i of v to positions[i], or drops it if that is negative.
func (t *thread) deposit(v value, positions []int) value {
	moved := t.variable(t.int32(0))
	for i := 0; i < len(positions); {
		count := 1 // of the bits that move together
		for i+count < len(positions) && positions[i] >= 0 && positions[i+count] == positions[i]+count {
			count++
		}
		if positions[i] >= 0 {
			field := t.and(t.shiftRight(v, i), t.int32(1<<count-1))
			moved = t.add(moved, t.shift(ir.OpShl, field, positions[i]))
		}
		i += count
	}
	return moved
}

// isFirst is true in the first thread of a team that has a row.
func (t *team) isFirst() value { return t.both(t.hasRow, t.equal(t.first, t.int32(0))) }

// A chunk is a thread's share of one: its vectors, from a column on.
type chunk struct {
	*team
	column  value
	isWhole []value // by vector: whether all of it is in the row

	// If a row ends within a vector, that is its tail. The one thread that has it moves it an element at a time.
	tail, hasTail value
}

func (t *team) chunkAt(column value) *chunk {
	c := &chunk{team: t, column: column}
	for i := range t.vectors {
		c.isWhole = append(c.isWhole, c.within(t.offset(i)+t.vector-1))
	}
	if c.mayHaveTail() {
		elementBits, _ := t.threadBits()
		ofOtherThreads := t.constant(int32Type.Type, uint64(^uint32(deposit(-1, elementBits))))
		c.tail = t.and(t.length, t.constant(int32Type.Type, uint64(-uint32(t.vector))))
		isOwn := t.equal(t.and(c.tail, ofOtherThreads), column)
		c.hasTail = t.both(isOwn, t.less(c.tail, t.length))
	}
	return c
}

func (c *chunk) mayHaveTail() bool { return c.end == anywhere && c.vector > 1 }

// within is true if the row has the column that is so many after the thread's first.
func (c *chunk) within(offset int) value {
	if c.end == atCapacity {
		return c.hasRow
	}
	return c.both(c.hasRow, c.less(c.int32(offset), c.subtract(c.length, c.column)))
}

// inRow is true if the thread's element i, counted through all of its vectors, is in the row.
func (c *chunk) inRow(i int) value {
	if !c.mayHaveTail() {
		return c.isWhole[i/c.vector]
	}
	return c.within(c.offset(i/c.vector) + i%c.vector)
}

// A strip is a thread's elements of one value in a chunk, as its vectors.
type strip []vector

// repeated returns the strip of a value that is the same along the row.
func (c *chunk) repeated(v vector) strip {
	s := make(strip, c.vectors)
	for i := range s {
		s[i] = v
	}
	return s
}

// counting returns the strip of the integers that count up from the given one, which belongs to the row's first column.
func (c *chunk) counting(e ir.Elem, from value) (s strip) {
	from = c.add(from, c.resize(c.column, e.Width()))
	for k := range c.vectors {
		v := vector{elem: e, count: c.vector}
		for i := range c.vector {
			v.words = append(v.words, c.add(from, c.constant(e.Lane(), uint64(c.offset(k)+i))))
		}
		s = append(s, v)
	}
	return s
}

// loadStrip loads from the row that starts at an address. It reads nothing outside the row.
func (c *chunk) loadStrip(e ir.Elem, row value) (s strip) {
	// The tail is the one vector that is not whole and yet matters. So it can stand in for all that are not whole.
	otherwise := c.padding(e, c.vector)
	if c.mayHaveTail() {
		c.when(c.hasTail, func() {
			elements := make([]element, c.vector)
			c.eachOfTail(e, row, func(i int, inRow, address value) {
				v := c.padding(e, 1)
				c.loadVector(inRow, v, address, i*e.Size())
				elements[i] = v.words
			})
			elements[c.vector-1] = elements[0]
			c.assignAll(always, otherwise.words, c.pack(e, elements).words)
		})
	}
	address := c.advance(row, e, c.column)
	for i := range c.vectors {
		s = append(s, c.copyOf(otherwise))
		c.loadVector(c.isWhole[i], s[i], address, c.offset(i)*e.Size())
	}
	return s
}

// storeStrip is the reverse of loadStrip.
func (c *chunk) storeStrip(s strip, row value) {
	e := s[0].elem
	address := c.advance(row, e, c.column)
	for i := range c.vectors {
		c.storeVector(c.isWhole[i], s[i], address, c.offset(i)*e.Size())
	}
	if c.mayHaveTail() {
		c.when(c.hasTail, func() {
			tail := c.copyOf(s[0]) // the first vector that is not whole
			for i := 1; i < len(s); i++ {
				c.assignAll(c.isWhole[i-1], tail.words, s[i].words)
			}
			c.eachOfTail(e, row, func(i int, inRow, address value) {
				c.storeVector(inRow, single(e, c.elementOf(tail, i)...), address, i*e.Size())
			})
		})
	}
}

// eachOfTail visits the elements that a tail may have, with its address.
func (c *chunk) eachOfTail(e ir.Elem, row value, visit func(i int, inRow, address value)) {
	address, count := c.advance(row, e, c.tail), c.subtract(c.length, c.tail)
	for i := range c.vector - 1 {
		visit(i, c.less(c.int32(i), count), address)
	}
}

// chunksInRow returns how many chunks of the warp's span reach into the row. It is the same in all lanes of the warp.
func (t *team) chunksInRow() value {
	columns := t.op(ir.OpIMin, t.subtract(t.length, t.multiply(t.warp, t.span)), t.span)
	return t.shiftRight(t.add(t.op(ir.OpIMax, columns, t.int32(0)), t.int32(t.chunk()-1)), log2(t.chunk()))
}

// prefetchSpan has the cache fetch a short span of the warp all at once, where its chunks would wait for the memory one by one.
func (t *team) prefetchSpan(e ir.Elem, row value) {
	bytes := t.chunk() * t.chunks * e.Size()
	if t.dialect.prefetch == "" || bytes > cost.MostPrefetchedBytes {
		return
	}
	perLine := cacheLine / e.Size()
	first := t.add(t.multiply(t.warp, t.span), t.multiply(t.lane, t.int32(perLine)))
	for line := 0; line < bytes/cacheLine; line += warpSize {
		column := t.add(first, t.int32(line*perLine))
		t.emit(t.less(column, t.length), t.dialect.prefetch, on(t.advance(row, e, column)))
	}
}

// onChunk writes the work on a chunk of the warp's span. All but the last of a row are whole, and get code that makes no tests.
func (t *team) onChunk(i value, work func(*chunk)) {
	skipped := t.multiply(i, t.int32(t.chunk()))
	column := t.add(t.first, skipped)
	if t.end == atCapacity {
		work(t.chunkAt(column))
		return
	}
	whole := *t
	whole.end = atCapacity
	left := t.subtract(t.length, t.add(t.multiply(t.warp, t.span), skipped))
	t.when(t.less(t.int32(t.chunk()-1), left), func() { work(whole.chunkAt(column)) })
	t.when(t.less(left, t.int32(t.chunk())), func() { work(t.chunkAt(column)) })
}
