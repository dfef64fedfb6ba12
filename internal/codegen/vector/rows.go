package vector

import (
	"fmt"
	"math/bits"
	"slices"
	"sort"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A kernel on rows knows their length, so it needs no general loop and no mask: its steps are
// straight code over whole rows, with any rare paths in them. It takes rows in one of three ways.
//
//   - Packed: a row is shorter than a vector. A step takes as many rows as a vector has lanes, which
//     fill whole vectors. Shuffles spread a value over its row, and bring a fold's partners together.
//   - Unrolled: a step takes a few rows, each as whole vectors. Where those do not fit, the last vector
//     ends with the row and overlaps the one before. Rows that are left over take a step each.
//   - Segmented: a row is too long to unroll, so an inner loop takes it a segment at a time. A fold
//     leaves ir.FoldColumns partial results for each segment: a shorter row, for another kernel to fold.

// A RowLayout says how a kernel on rows takes them.
type RowLayout struct {
	// Packed says that the count must be a multiple of Rows, and that an
	// input with a value for each column must be repeated for that many rows.
	Packed bool
	// Rows is how many make a step.
	Rows int
	// Partials is how many values a fold leaves for each row.
	Partials int

	// A segmented row is so many segments, and then a rest that is at least a vector, or nothing.
	segments, segment, rest int
}

// foldSegment is the elements of a row that give one set of partial results.
const foldSegment = ir.FoldLines * ir.FoldColumns

// LayOutRows returns the layout of a kernel on rows.
func (t *Target) LayOutRows(k *ir.Kernel) RowLayout {
	lanes, columns := t.narrowestLanes(k), k.Columns
	folds := slices.ContainsFunc(k.Outputs(), func(p ir.Param) bool { return p.Fold != nil })
	if columns < lanes {
		return RowLayout{Packed: true, Rows: lanes * max(1, mostInterleaved/columns), Partials: 1}
	}

	vectors, l := (columns+lanes-1)/lanes, RowLayout{Rows: 1, Partials: 1, segment: mostInterleaved * lanes}
	if folds {
		l.segment = foldSegment
	}
	if unrolled := cost.VectorsToUnroll(k); vectors <= unrolled || k.Scans() || columns < 2*l.segment {
		// Rows are independent work for the core. A fold also shares its last shuffles among them, and keeps all in registers until then.
		wanted := mostInterleaved / vectors
		if folds {
			const vectorsKept = 8
			wanted = min(vectorsKept*lanes/min(columns, ir.FoldColumns), lanes, unrolled/vectors)
		}
		l.Rows = 1 << bits.Len(uint(wanted/2))
		return l
	}
	if l.segments, l.rest = columns/l.segment, columns%l.segment; 0 < l.rest && l.rest < lanes {
		l.segments, l.rest = l.segments-1, l.rest+l.segment
	}
	l.Partials = (columns + foldSegment - 1) / foldSegment * ir.FoldColumns
	return l
}

// mostInterleaved is how many vectors go through the kernel side by side.
const mostInterleaved = 4

// rowLoops lists a kernel on rows.
func (c *compiler) rowLoops() {
	m, layout := c.machine, c.target.LayOutRows(c.kernel)
	// A store can stream if it is of whole vectors, which then stay aligned from row to row.
	streaming, canStream := m.(StreamingMachine)
	if outputs := c.streamingOutputs(); canStream && outputs != nil && (layout.Packed || c.kernel.Columns%c.lanes == 0) {
		streaming.JumpIfStreaming(streamLabel)
		c.loopOverRows(layout)
		m.Label(streamLabel)
		streaming.Stream(outputs, func() { c.loopOverRows(layout) })
		return
	}
	c.loopOverRows(layout)
}

func (c *compiler) loopOverRows(l RowLayout) {
	m := c.machine
	if l.segments > 0 {
		c.loopOverSegments(l)
		m.Return()
		return
	}
	steps := []int{l.Rows}
	if !l.Packed && l.Rows > 1 {
		steps = append(steps, 1)
	}
	for _, rows := range steps {
		part := rowPart{rows: rows, columns: c.kernel.Columns, packed: l.Packed, final: true}
		again, after := c.newLabel("rows"), c.newLabel("after")
		m.JumpIf(Count, Below, rows, after)
		body := c.partBody(part, fmt.Sprint("rows", rows))
		a := c.newAllocator(body, body.constants())
		m.Label(again)
		c.runPart(a, part)
		m.Offset(Count, Count, -rows)
		m.JumpIf(Count, AtLeast, rows, again)
		m.Label(after)
	}
	m.Return()
}

// loopOverSegments needs at least one row.
func (c *compiler) loopOverSegments(l RowLayout) {
	m, nextRow, nextSegment := c.machine, c.newLabel("row"), c.newLabel("segment")
	m.Label(nextRow)
	m.Set(Streak, l.segments)
	segment := rowPart{rows: 1, columns: l.segment}
	body := c.partBody(segment, "segment")
	a := c.newAllocator(body, body.constants())
	m.Label(nextSegment)
	c.runPart(a, segment)
	m.Offset(Streak, Streak, -1)
	m.JumpIf(Streak, AtLeast, 1, nextSegment)
	if rest := (rowPart{rows: 1, columns: l.rest}); l.rest > 0 {
		c.runPart(c.newAllocator(c.partBody(rest, "rest"), nil), rest)
	}

	for i, p := range c.kernel.Slices() {
		switch {
		case p.Extent == ir.EachColumn:
			m.Offset(Pointer(i), Pointer(i), -c.kernel.Columns*p.Elem.Size())
		case p.Extent == ir.EachRow && p.Fold == nil:
			m.Offset(Pointer(i), Pointer(i), p.Elem.Size())
		case p.Gap > 0:
			m.Offset(Pointer(i), Pointer(i), p.Gap*p.Elem.Size())
		}
	}
	m.Offset(Count, Count, -1)
	m.JumpIf(Count, AtLeast, 1, nextRow)
}

// A rowPart is what one piece of straight code takes: whole rows, or some columns of one.
type rowPart struct {
	rows, columns int
	packed        bool
	final         bool // whether the rows are whole, so that folds are finished
}

// length returns how many values of a parameter the part passes.
func (part rowPart) length(p ir.Param) int {
	switch {
	case p.Extent == ir.EachElement && part.final:
		return part.rows * (part.columns + p.Gap)
	case p.Extent == ir.EachElement:
		return part.rows * part.columns
	case part.final && p.Extent == ir.EachRow:
		return part.rows
	case part.final:
		return 0
	case p.Fold != nil:
		return (part.columns + foldSegment - 1) / foldSegment * ir.FoldColumns
	case p.Extent == ir.EachColumn:
		return part.columns
	}
	return 0
}

func (c *compiler) partBody(part rowPart, name string) *schedule {
	return c.selectFor(vectorizeRows(c.kernel.Renamed(c.kernel.Name+"."+name), c.target, part), false)
}

// runPart lists the code of a part, with its prefetches spread among its steps, and moves the pointers past it.
func (c *compiler) runPart(a *allocator, part rowPart) {
	var lines []Address
	for i, p := range c.kernel.Slices() {
		switch size := p.Elem.Size(); {
		case p.Prefetch == 0:
		case p.Gap == 0:
			lines = append(lines, linesOf(i, p.Prefetch, part.length(p)*size)...)
		default:
			for row := range part.rows {
				lines = append(lines, linesOf(i, p.Prefetch+row*(part.columns+p.Gap)*size, part.columns*size)...)
			}
		}
	}
	within := func(line Address) int { return line.Offset - c.kernel.Params[line.Base-FirstPointer].Prefetch }
	sort.SliceStable(lines, func(i, j int) bool { return within(lines[i]) < within(lines[j]) })
	done := 0
	for i, line := range lines {
		c.machine.Prefetch(line)
		until := (i + 1) * len(a.steps) / len(lines)
		a.run(a.steps[done:until])
		done = until
	}
	a.run(a.steps[done:])

	for i, p := range c.kernel.Slices() {
		if bytes := part.length(p) * p.Elem.Size(); bytes > 0 {
			c.machine.Offset(Pointer(i), Pointer(i), bytes)
		}
	}
}
