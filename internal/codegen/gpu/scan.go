package gpu

import (
	"fmt"
	"math/bits"

	"github.com/devmath-go/devmath/internal/ir"
)

// Running sums keep the order that package internal/kernels/scan explains. A block takes [ScanSegment] elements:
// several short rows, or one segment of a long row. A long row takes three steps:
//
//  1. [Scan] with TotalsOnly leaves the total of each segment.
//  2. [ScanTree] turns those, in place, into a Fenwick tree: each becomes the total of the largest subtree that ends with it.
//  3. [Scan] scans each segment again, and adds its carries, which are entries of that tree.

// ScanSegment is how many elements a block scans, and scanRun how many neighbours of those each thread takes.
const (
	ScanSegment = Threads * scanRun
	scanRun     = 8
)

// A Scan makes running sums along rows. [Scan.Launch] gives its arguments.
type Scan struct {
	Elem ir.Elem
	// Width is the least power of two that holds a row, or else ScanSegment.
	Width int
	// Segmented says that a row has totals and carries, and may have several segments.
	Segmented  bool
	TotalsOnly bool
}

// ScanFor returns the kernel for rows of a length.
func ScanFor(e ir.Elem, columns int) Scan {
	return Scan{Elem: e, Width: 1 << bits.Len(uint(min(columns, ScanSegment)-1)), Segmented: columns > ScanSegment}
}

// ScanOperands are the arrays of a scan, as addresses on the device.
type ScanOperands struct {
	Dst, X             uint64
	DstStride, XStride int // in elements
	Rows, Columns      int

	// Only a Segmented scan has these. Totals has room for one in each segment of each row.
	// The Carries are those of the start of the row, which is then a piece of a longer one.
	Totals, Carries uint64
	CarryCount      int
}

// Segments returns how many a row has.
func (o ScanOperands) Segments() int { return (o.Columns + ScanSegment - 1) / ScanSegment }

// Entry returns the name of the kernel.
func (s Scan) Entry() string { return fmt.Sprint("scan", s.Elem.Tag()) }

// Launch returns the grid and the arguments.
func (s Scan) Launch(o ScanOperands) (Grid, []uint64) {
	rowsPerBlock := ScanSegment / s.Width
	blocks := (o.Rows + rowsPerBlock - 1) / rowsPerBlock * o.Segments()
	return Grid{Blocks: blocks, Threads: Threads}, []uint64{
		o.Dst, o.X, uint64(o.DstStride), uint64(o.XStride), uint64(o.Rows), uint64(o.Columns),
		uint64(o.Segments()), o.Totals, o.Carries, uint64(o.CarryCount),
	}
}

func (s Scan) write(thread *thread) {
	t := scanThread{thread: thread, elem: s.Elem}
	dst, x := t.argument(addressIn(global)), t.argument(addressIn(global))
	dstStride, xStride := t.argument(int64Type), t.argument(int64Type)
	rows, columns, segments := t.argument(int64Type), t.argument(int64Type), t.argument(int64Type)
	totals, carries, carryCount := t.argument(addressIn(global)), t.argument(addressIn(global)), t.argument(int64Type)

	index, block := t.indexes()
	firstRow, segment := t.multiply(block, t.int64(ScanSegment/s.Width)), t.int64(0)
	if s.Segmented {
		firstRow, segment = t.divide(block, segments)
	}
	// inArray returns where an array has element i of the thread, and whether there is one.
	// Neighbouring threads take neighbouring elements, as global memory wants.
	inArray := func(array, stride value, i int) (exists value, p place) {
		slot := t.add(index, t.int32(i*Threads))
		row, column := t.add(firstRow, t.zeroExtend(t.shiftRight(slot, log2(s.Width)))), t.zeroExtend(t.and(slot, t.int32(s.Width-1)))
		if s.Segmented {
			column = t.add(column, t.multiply(segment, t.int64(ScanSegment)))
		}
		return t.and(t.less(row, rows), t.less(column, columns)), t.at(array, t.add(t.multiply(row, stride), column))
	}

	// Shared memory deals the elements out again, as runs. A gap after every 32 keeps those in different banks.
	const banks, tileLength = 32, ScanSegment + ScanSegment/32
	tile := t.sharedMemory((tileLength + Threads) * s.Elem.Size())
	withGaps := func(slot value) place { return t.at(tile, t.add(slot, t.shiftRight(slot, log2(banks)))) }
	dealt, run := withGaps(index), withGaps(t.multiply(index, t.int32(scanRun)))
	const dealtStride = Threads + Threads/banks

	sums := make([]value, scanRun)
	for i := range sums {
		exists, p := inArray(x, xStride, i)
		sums[i] = t.load(exists, s.Elem.Lane(), p)
	}
	for i, element := range sums {
		t.store(always, dealt.further(i*dealtStride), element)
	}
	t.barrier()
	for i := range sums {
		sums[i] = t.load(always, s.Elem.Lane(), run.further(i))
	}
	t.scanBlock(sums, s.Width, index, t.advance(tile, s.Elem, t.int32(tileLength)))

	if s.TotalsOnly {
		t.store(t.less(t.int32(Threads-2), index), t.at(totals, block), sums[scanRun-1])
		return
	}
	if s.Segmented {
		t.addTree(sums, t.advance(totals, s.Elem, t.multiply(firstRow, segments)), segment)
		t.addList(sums, carries, carryCount)
	}
	for i, sum := range sums {
		t.store(always, run.further(i), t.finished(sum))
	}
	t.barrier()
	for i := range sums {
		exists, p := inArray(dst, dstStride, i)
		t.store(exists, p, t.load(always, s.Elem.Lane(), dealt.further(i*dealtStride)))
	}
}

// A scanThread writes the parts of those kernels.
type scanThread struct {
	*thread
	elem ir.Elem
}

// indexes returns the number of the thread in its block, in 32 bits, and that of the block, in 64.
func (t scanThread) indexes() (index, block value) {
	return t.define(int32Type, t.dialect.threadIndex, statement{}), t.zeroExtend(t.define(int32Type, t.dialect.blockIndex, statement{}))
}

func (t scanThread) divide(a, b value) (quotient, remainder value) {
	quotient = t.op(ir.OpUDiv, a, b)
	return quotient, t.subtract(a, t.multiply(quotient, b))
}

func (t scanThread) at(array, index value) place {
	return place{elem: t.elem, address: t.advance(array, t.elem, index)}
}

// further returns the place that is so many elements further on.
func (p place) further(elements int) place {
	p.offset += elements * p.elem.Size()
	return p
}

// addTo adds a float to each of some variables.
func (t scanThread) addTo(sums []value, addend value) {
	for _, sum := range sums {
		t.emit(always, t.dialect.template(ir.OpAdd), statement{result: sum, operands: []value{sum, addend}})
	}
}

// scanBlock turns the runs of the block's threads into running sums, which start again after every width elements.
// It needs a place in shared memory for each thread.
func (t scanThread) scanBlock(sums []value, width int, index, exchange value) {
	for span := 1; span < min(width, scanRun); span *= 2 {
		for start := span; start < scanRun; start += 2 * span {
			t.addTo(sums[start:start+span], sums[start-1])
		}
	}
	// The same follows among the threads. Each is the last of a lower half at only one level, so its place is written once.
	own := t.at(exchange, index)
	for span := 1; span*scanRun < width; span *= 2 {
		inPair := t.and(index, t.int32(2*span-1))
		t.store(t.equal(inPair, t.int32(span-1)), own, sums[scanRun-1])
		t.barrier()
		t.when(t.less(t.int32(span-1), inPair), func() {
			lastOfLower := t.add(t.subtract(index, inPair), t.int32(span-1))
			t.addTo(sums, t.load(always, t.elem.Lane(), t.at(exchange, lastOfLower)))
		})
	}
}

// addTree adds the carries of a segment, from the Fenwick tree of its row.
func (t scanThread) addTree(sums []value, tree, segment value) {
	before := t.variable(segment) // the segments that are still to be added
	t.while(func() value { return t.less(t.int64(0), before) }, func() {
		last := t.subtract(before, t.int64(1))
		t.addTo(sums, t.load(always, t.elem.Lane(), t.at(tree, last)))
		t.assign(always, before, t.and(before, last))
	})
}

// addList adds so many carries, in order.
func (t scanThread) addList(sums []value, carries, count value) {
	i := t.variable(t.int64(0))
	t.while(func() value { return t.less(i, count) }, func() {
		t.addTo(sums, t.load(always, t.elem.Lane(), t.at(carries, i)))
		t.assign(always, i, t.add(i, t.int64(1)))
	})
}

// finished returns a sum with +0 for -0, and the canonical NaN for any.
func (t scanThread) finished(sum value) value {
	lane := t.elem.Lane()
	t.addTo([]value{sum}, t.constant(lane, 0))
	isNaN := t.define(storage{Type: ir.Type{Kind: ir.KindMask, Width: lane.Width}}, t.dialect.template(ir.OpUnordered), on(sum, sum))
	return t.choose(isNaN, t.constant(lane, lane.Width.Bits(ir.NaN)), sum)
}

// A ScanTree builds some levels of the Fenwick tree of each row. [ScanTree.Launch] gives its arguments.
type ScanTree struct{ Elem ir.Elem }

// ScanTreeGrowth is how many subtrees one launch joins.
const ScanTreeGrowth = 16

// Entry returns the name of the kernel.
func (s ScanTree) Entry() string { return fmt.Sprint("scanTree", s.Elem.Tag()) }

// Launch returns the grid and the arguments, to join the subtrees that have span segments each.
func (s ScanTree) Launch(o ScanOperands, span int) (Grid, []uint64) {
	threadsPerRow := (o.Segments()/span + ScanTreeGrowth - 1) / ScanTreeGrowth
	blocks := (o.Rows*threadsPerRow + Threads - 1) / Threads
	return Grid{Blocks: blocks, Threads: Threads}, []uint64{o.Totals, uint64(o.Rows), uint64(o.Segments()), uint64(span), uint64(threadsPerRow)}
}

func (s ScanTree) write(thread *thread) {
	t := scanThread{thread: thread, elem: s.Elem}
	totals, rows, segments := t.argument(addressIn(global)), t.argument(int64Type), t.argument(int64Type)
	span, threadsPerRow := t.argument(int64Type), t.argument(int64Type)
	index, block := t.indexes()
	row, inRow := t.divide(t.add(t.multiply(block, t.int64(Threads)), t.zeroExtend(index)), threadsPerRow)
	hasRow, tree := t.less(row, rows), t.advance(totals, s.Elem, t.multiply(row, segments))

	var exists, sums [ScanTreeGrowth]value
	var places [ScanTreeGrowth]place
	for i := range sums {
		subtrees := t.add(t.multiply(inRow, t.int64(ScanTreeGrowth)), t.int64(i+1)) // of the row, up to and including this one
		last := t.subtract(t.multiply(subtrees, span), t.int64(1))
		exists[i], places[i] = t.and(hasRow, t.less(last, segments)), t.at(tree, last)
		sums[i] = t.load(exists[i], s.Elem.Lane(), places[i])
	}
	for i := 1; i < len(sums); i += 2 {
		for half := 1; i&half != 0; half *= 2 {
			t.addTo(sums[i:i+1], sums[i-half])
		}
		t.store(exists[i], places[i], sums[i])
	}
}
