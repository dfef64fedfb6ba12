package gpu

import (
	"cmp"
	"slices"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// A row is reduced in the order that package ir describes. That is a tree in which each level joins the terms whose
// columns' numbers differ in one bit: first the bits that number the lines, from the lowest, and then the four of
// the place in a line. A layout gives each of those bits to a thread's registers, to the lanes of a warp, to the
// turns of a loop or to the warps. So a level is a step within a thread, a shuffle, or a step through shared memory.

// A reducer is a fold, as a platform makes it.
type reducer struct {
	*ir.Reducer
	anyOrder    bool
	instruction string // the template that combines two values, if the platform has one
}

func (t *thread) newReducer(fold *defs.Instance) *reducer {
	r := &reducer{Reducer: fold.Reducer, anyOrder: true}
	if definition := fold.Function.Reduction; fold.T.Kind() == ir.KindFloat {
		r.anyOrder, r.instruction = definition.AnyOrder != nil, t.dialect.extremes[ir.Op(definition.Extreme)]
	}
	return r
}

// combine folds a number of neighbours that is a power of two.
func (t *thread) combine(r *reducer, values ...value) value {
	switch half := len(values) / 2; {
	case r.instruction == "":
		return t.apply(r.Elem, r.Combine, values...)
	case half > 0:
		return t.define(values[0].storage, r.instruction, on(t.combine(r, values[:half]...), t.combine(r, values[half:]...)))
	}
	return values[0]
}

// A partial is a reduction that a warp has under way.
type partial struct {
	*reducer
	values []value
	// These say which bit of a column's number each bit of an index into values stands for, and each bit of the lane's number.
	valueBits, laneBits []int
}

// joined marks a bit of the lane's number that no longer makes a difference.
const joined = -1

// byLevel orders the bits of a column's number as the tree joins them.
func byLevel(a, b int) int { return cmp.Compare(uint(a-lineBits), uint(b-lineBits)) }

func (t *thread) identity(r *reducer) value { return t.constant(r.Elem.Lane(), r.Identity) }

// startPartial takes the terms of a chunk. If their order makes no difference,
// they are numbered anew, so that each thread can join all of its own first.
func (c *chunk) startPartial(r *reducer, terms strip) *partial {
	p := &partial{reducer: r}
	for i := range c.vector * c.vectors {
		term := c.elementOf(terms[i/c.vector], i%c.vector)[0]
		if c.end != atCapacity {
			term = c.choose(c.inRow(i), term, c.identity(r))
		}
		p.values = append(p.values, term)
	}
	if p.valueBits, p.laneBits = c.threadBits(); r.anyOrder {
		p.valueBits, p.laneBits = counted(lineBits, len(p.valueBits)), counted(0, len(p.laneBits))
		if len(p.laneBits) > lineBits {
			p.laneBits[lineBits] += len(p.valueBits)
		}
	}
	return p
}

// joinLines leaves one line of a partial, and joinAll one value, which every lane then has.
func (t *team) joinLines(p *partial) { t.join(p, func(bit int) bool { return bit >= lineBits }) }
func (t *team) joinAll(p *partial)   { t.join(p, func(bit int) bool { return bit != joined }) }

// join makes the levels of the tree for the bits that are wanted.
func (t *team) join(p *partial, wanted func(bit int) bool) {
	levels := slices.DeleteFunc(slices.Concat(p.valueBits, p.laneBits), func(bit int) bool { return !wanted(bit) })
	slices.SortFunc(levels, byLevel)
	for len(levels) > 0 {
		count := 0
		for count < len(levels) && slices.Contains(p.valueBits, levels[count]) {
			count++
		}
		if count > 0 {
			t.joinInThread(p, levels[:count])
		} else {
			t.joinLanes(p, slices.Index(p.laneBits, levels[0]))
		}
		levels = levels[max(count, 1):]
	}
}

// split sorts a partial's values into groups, within which they differ only in some bits. It takes those bits from the partial.
func (p *partial) split(bits []int) (groups [][]value) {
	var within, between []int // bits of an index into the values
	for _, bit := range bits {
		within = append(within, slices.Index(p.valueBits, bit))
	}
	for i, bit := range p.valueBits {
		if !slices.Contains(bits, bit) {
			between = append(between, i)
		}
	}
	groups = make([][]value, 1<<len(between))
	for g := range groups {
		for i := range 1 << len(within) {
			groups[g] = append(groups[g], p.values[deposit(g, between)|deposit(i, within)])
		}
	}
	p.values, p.valueBits = nil, slices.DeleteFunc(p.valueBits, func(bit int) bool { return slices.Contains(bits, bit) })
	return groups
}

func (t *team) joinInThread(p *partial, bits []int) {
	for _, group := range p.split(bits) {
		p.values = append(p.values, t.combine(p.reducer, group...))
	}
}

// joinLanes joins the values of the lanes whose numbers differ in bit i. Two lanes that have several values each
// share the work: each keeps half of its values, and hands over the others. From then on, that bit picks the half.
// Which of two terms comes first changes no result.
func (t *team) joinLanes(p *partial, i int) {
	if len(p.values) == 1 {
		p.values[0], p.laneBits[i] = t.combine(p.reducer, p.values[0], t.shuffle(p.values[0], 1<<i)), joined
		return
	}
	p.laneBits[i] = slices.MaxFunc(p.valueBits, byLevel)
	upper := t.notZero(t.and(t.lane, t.int32(1<<i)))
	for _, pair := range p.split(p.laneBits[i:][:1]) {
		kept, handed := t.choose(upper, pair[1], pair[0]), t.choose(upper, pair[0], pair[1])
		p.values = append(p.values, t.combine(p.reducer, kept, t.shuffle(handed, 1<<i)))
	}
}

// joinChunks goes through the warp's span, and returns one line of each of the partials that start gives for a chunk.
// A warp has more lanes than a line has places, so that is one value in each thread.
//
// Finished subtrees wait for their partners as the ones of a binary counter do: at most one of each size.
func (t *team) joinChunks(reducers []*reducer, backwards bool, start func(*chunk) []*partial) (partials []*partial) {
	identities := func() (values []value) {
		for _, r := range reducers {
			values = append(values, t.variable(t.identity(r)))
		}
		return values
	}
	combine := func(a, b []value) (values []value) {
		for i, r := range reducers {
			values = append(values, t.combine(r, a[i], b[i]))
		}
		return values
	}
	waiting := make([][]value, log2(t.chunks)+1) // by level: a subtree of 2**level chunks, for each reducer
	for level := range waiting {
		waiting[level] = identities()
	}

	done, count := t.variable(t.int32(0)), t.chunksInRow()
	isWaiting := func(level int) value { return t.notZero(t.and(done, t.int32(1<<level))) }
	var carry func(level int, subtree []value)
	carry = func(level int, subtree []value) {
		if level+1 < len(waiting) {
			t.when(isWaiting(level), func() { carry(level+1, combine(waiting[level], subtree)) })
		}
		t.assignAll(always, waiting[level], subtree) // which counts only if the level's bit is now set
	}
	t.while(func() value { return t.less(done, count) }, func() {
		subtree, next := identities(), done
		if backwards {
			next = t.subtract(t.subtract(count, done), t.int32(1))
		}
		t.onChunk(next, func(c *chunk) {
			partials = start(c)
			for i, p := range partials {
				t.joinLines(p)
				t.assign(always, subtree[i], p.values[0])
			}
		})
		carry(0, subtree)
		t.assign(always, done, t.add(done, t.int32(1)))
	})

	// The subtrees that found no partner join from the smallest up.
	total := identities()
	for level := range waiting {
		t.assignAll(isWaiting(level), total, combine(waiting[level], total))
	}
	for i, p := range partials {
		p.values = total[i : i+1]
	}
	return partials
}

// storeLine writes a partial that has one line left to the 16 places at an address.
func (t *team) storeLine(p *partial, line value) {
	repeats := 0
	for i, bit := range p.laneBits {
		if bit == joined {
			repeats |= 1 << i
		}
	}
	isFirstCopy, address := t.equal(t.and(t.lane, t.int32(repeats)), t.int32(0)), t.advance(line, p.Elem, t.deposit(t.lane, p.laneBits))
	for i, v := range p.values {
		t.store(isFirstCopy, place{p.Elem, address, deposit(i, p.valueBits) * p.Elem.Size()}, v)
	}
}

// joinWarps takes partials that have one line left for each of the team's warps, and gives every warp the line of the team.
//
// The lines meet in shared memory, where two areas take turns. A thread can be at most one
// barrier ahead of another, so none writes an area that is still being read.
func (t *team) joinWarps(partials []*partial, warps value) {
	const atOnce, widest = 4, 8
	for group := range slices.Chunk(partials, atOnce) {
		areas := make([]value, len(group))
		for i, p := range group {
			const lineBytes = ir.FoldColumns * widest
			area := 2*i + t.exchanges%2
			areas[i] = t.advance(t.sharedMemory((area+1)*t.warps*lineBytes), ir.Float64, t.int32(area*t.warps*ir.FoldColumns))
			t.storeLine(p, t.advance(areas[i], p.Elem, t.multiply(t.warp, t.int32(ir.FoldColumns))))
		}
		t.exchanges++
		t.barrier()

		// The lower 16 lanes take the lines of the first half of the warps, and the upper 16 those of the second.
		half := t.warps / 2
		laneBits := append(counted(0, lineBits), lineBits+log2(half))
		first := t.deposit(t.lane, laneBits)
		left := t.subtract(warps, t.shiftRight(first, lineBits))
		for i, p := range group {
			p.values, p.valueBits, p.laneBits = nil, counted(lineBits, log2(half)), slices.Clone(laneBits)
			address := t.advance(areas[i], p.Elem, first)
			for warp := range half {
				v, exists := t.variable(t.identity(p.reducer)), always
				if t.end != atCapacity {
					exists = t.less(t.int32(warp), left)
				}
				t.loadInto(exists, v, place{p.Elem, address, warp * ir.FoldColumns * p.Elem.Size()})
				p.values = append(p.values, v)
			}
			t.joinLines(p)
		}
	}
}

// finish returns the result of a partial that has all the terms of the row.
func (t *team) finish(p *partial) value {
	t.joinAll(p)
	return t.apply(p.Elem, func(x ...*ir.Node) *ir.Node { return p.Finish(x[0]) }, p.values[0])
}
