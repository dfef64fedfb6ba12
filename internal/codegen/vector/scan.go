package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// Running sums are made a level at a time, in the order that package internal/kernels/scan explains. At the level
// of a span, each column whose number has that bit adds the last value before its own run of span columns.

// A scanner makes the running sums of one value along the rows of a part, and stores them.
type scanner struct {
	*vectorizer
	part  rowPart
	zero  *ir.Node
	width int // lanes in a vector

	starts []unit       // of each vector so far
	levels [][]*ir.Node // by level and then by vector: the sums within runs of 1, 2, 4, … columns
	holder map[unit]int // for each row and column, the first vector that has it
	done   int          // how many vectors have their sums
}

func newScanner(v *vectorizer, part rowPart, w ir.Width) *scanner {
	zero := v.graph.Const(ir.Type{Kind: ir.KindFloat, Width: w}, 0)
	return &scanner{vectorizer: v, part: part, zero: zero, width: v.target.Lanes(w), levels: make([][]*ir.Node, 1), holder: map[unit]int{}}
}

// element returns the row and the column in a lane of a vector.
func (s *scanner) element(vector, lane int) unit {
	start := s.starts[vector]
	return unit{start.row + (start.column+lane)/s.part.columns, (start.column + lane) % s.part.columns}
}

// add takes the next vector, which starts at the given element. It may overlap the one before.
func (s *scanner) add(at unit, vector *ir.Node) {
	s.starts, s.levels[0] = append(s.starts, at), append(s.levels[0], vector)
	for lane := range s.width {
		e := s.element(len(s.starts)-1, lane)
		if _, held := s.holder[e]; !held {
			s.holder[e] = len(s.starts) - 1
		}
		if e.column == 0 { // with which no sum is -0
			s.levels[0][len(s.starts)-1] = ir.Add(ir.Float{Node: vector}, 0).Node
		}
	}
}

// sums returns those of the vectors that have been added since the last call, and where each starts.
func (s *scanner) sums() (vectors []*ir.Node, starts []unit) {
	for level := 0; 1<<level < s.part.columns; level++ {
		if level+1 == len(s.levels) {
			s.levels = append(s.levels, nil)
		}
		for i := s.done; i < len(s.starts); i++ {
			sum := ir.Float{Node: s.levels[level][i]}
			if addend := s.addend(level, i); addend != s.zero {
				sum = ir.Add(sum, ir.Float{Node: addend})
			}
			s.levels[level+1] = append(s.levels[level+1], sum.Node)
		}
	}
	vectors, starts = s.levels[len(s.levels)-1][s.done:], s.starts[s.done:]
	s.done = len(s.starts)
	return vectors, starts
}

// addend returns what a vector adds at a level.
func (s *scanner) addend(level, vector int) *ir.Node {
	lanes, span := s.target.lanesOf(s.zero), 1<<level
	for i := range lanes {
		if e := s.element(vector, i); e.column&span != 0 {
			source := unit{e.row, e.column&^(span-1) - 1}
			holder := s.holder[source]
			first := s.element(holder, 0)
			lanes[i] = lane{s.levels[level][holder], (source.row-first.row)*s.part.columns + source.column - first.column}
		}
	}
	return s.target.assemble(lanes)
}

// storeSums stores those of a batch.
func (v *rowVectorizer) storeSums(store *ir.Node) {
	sums, starts := v.scans[store.Param].sums()
	for i, sum := range sums {
		v.stores = append(v.stores, v.access(store, v.offset(store, starts[i]), ir.Canonical(ir.Float{Node: sum}).Node))
	}
}

// ScanVectors is how many make a block of a scan for any length.
const ScanVectors = 8

// The parameters of such a scan.
const (
	scanDst = iota
	scanTotal
	scanX
	scanCarries
	scanMerges
	scanDepth
)

// WithCarries returns the kernel of a scan for any number of whole blocks. It leaves the bits of a NaN open.
//
// The carries are a stack of depth elements. It grows downwards, as the kernel pushes the totals of its own subtrees
// through the pointer total, whose first value does not matter. Merges has the number of trailing 1 bits in each block's number.
func WithCarries(scan *ir.Kernel) *ir.Kernel {
	dst := scan.Params[0]
	return ir.Trace(scan.Name, ir.Variant{}, func(c *ir.Call) {
		x := c.Input("x", dst.Elem)
		c.Input("carries", dst.Elem)
		c.Input("merges", ir.Int64)
		c.Input("depth", ir.Int64)
		c.Store(dst, x)
		c.Output("total", dst.Elem, x)
	})
}

// scanBlock is the pass vectorize for that kernel. It scans a block, adds a carry to all of it, stores its last
// element as a new total, adds another carry, and stores the block. Each of the two additions will be a loop.
func (c *compiler) scanBlock() *ir.Kernel {
	k, v := c.kernel, newVectorizer(c.kernel, c.target, 0)
	load := k.Stores[scanDst].Args[0]
	s := newScanner(v, rowPart{rows: 1, columns: ScanVectors * c.lanes}, load.Width)
	for i := range ScanVectors {
		s.add(unit{column: i * c.lanes}, v.access(load, i*c.lanes))
	}
	block, _ := s.sums()

	addCarry := func(offset int) {
		splat := load.Attrs
		splat.Op, splat.Param, splat.Offset = OpSplat, scanCarries, offset
		carry := ir.Float{Node: v.graph.Add(splat)}
		for i, sums := range block {
			block[i] = ir.Add(ir.Float{Node: sums}, carry).Node
		}
	}
	addCarry(0)
	push := k.Stores[scanTotal].Attrs
	push.Op, push.Index = OpStoreFirst, 1
	stores := []*ir.Node{v.graph.Add(push, c.target.assemble([]lane{{block[ScanVectors-1], c.lanes - 1}}))}
	addCarry(1)
	for i, sums := range block {
		stores = append(stores, v.access(k.Stores[scanDst], i*c.lanes, sums))
	}
	return k.With(v.graph, nil, stores).After("vectorize")
}

// scanLoop lists the kernel that [WithCarries] describes.
func (c *compiler) scanLoop() {
	m, size := c.machine, c.kernel.Params[scanX].Elem.Size()
	total, carries, merges, depth := Pointer(scanTotal), Pointer(scanCarries), Pointer(scanMerges), Pointer(scanDepth)
	body := c.selectFor(c.scanBlock(), false)
	a := c.newAllocator(body, body.constants())

	// addCarries lists the steps up to the next carry, and then a loop that adds Streak carries and moves the pointer past them.
	steps := a.steps
	addCarries := func(pop bool) {
		start := slices.IndexFunc(steps, func(s step) bool { return s.Op == OpSplat })
		end, again, after := start+1+ScanVectors, c.newLabel("carry"), c.newLabel("carried")
		a.run(steps[:start])
		// Each sum takes the register of its first operand, so the loop may run any number of times.
		for i := start + 1; i < end; i++ {
			steps[i].Tied = []int{0}
		}
		m.JumpIf(Streak, Below, 1, after)
		m.Label(again)
		a.run(steps[start:end])
		m.Offset(carries, carries, size)
		if pop {
			m.Offset(depth, depth, -1)
		}
		m.Offset(Streak, Streak, -1)
		m.JumpIf(Streak, AtLeast, 1, again)
		m.Label(after)
		steps = steps[end:]
	}

	m.Load(depth, Address{Base: depth})
	m.Label(blockLabel)
	// The carries within the subtree that this block completes are popped. Its last element is then the total of that subtree.
	m.Load(Streak, Address{Base: merges})
	addCarries(true)
	// The others stay on the stack, under that total.
	m.Offset(carries, carries, -size)
	m.Offset(total, carries, 0)
	m.Offset(Streak, depth, 0)
	addCarries(false)
	a.run(steps)

	m.Offset(carries, total, 0)
	m.Offset(depth, depth, 1)
	m.Offset(merges, merges, ir.Int64.Size())
	m.Offset(Pointer(scanDst), Pointer(scanDst), ScanVectors*c.target.Bytes)
	m.Offset(Pointer(scanX), Pointer(scanX), ScanVectors*c.target.Bytes)
	m.Offset(Count, Count, -ScanVectors*c.lanes)
	m.JumpIf(Count, AtLeast, 1, blockLabel)
	m.Return()
}
