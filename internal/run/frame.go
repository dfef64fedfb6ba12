package run

import (
	"cmp"
	"context"
	"unsafe"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/reduce"
	"github.com/devmath-go/devmath/internal/run/native"
)

// A frame is the memory in which one goroutine follows a plan, on one tile after another.
type frame struct {
	plan   *plan
	memory *formula.Memory
	at     []unsafe.Pointer // the address of each of the plan's operands
	ofRow  []unsafe.Pointer // those of one step, as it goes from row to row or from piece to piece
	trees  []reduce.Room

	// The slots are the plan's own, then one for each of its repeats, and then for each of its spares.
	slots           []byte
	stride          int
	repeats, spares []int          // as many of the plan's as this run needs
	filled          []formula.Cell // what the fills hold

	rows, columns int // of the largest tile
	row, column   int // where the present tile starts
	lone          int // the count of the one call that is all of a run, or zero
	streaming     bool
	unchecked     float64 // the worst time of the steps since the last look at the context

	// For native kernels:
	block     native.Block
	copies    []uint64    // of the last few packed rows
	suspicion []suspicion // by step
	streamed  bool        // whether stores have gone past the cache since the last flush
}

const cacheLine = 64

// load readies the frame for tiles of up to so many rows and columns.
func (f *frame) load(p *plan, m *formula.Memory, rows, columns int) {
	f.memory, f.streaming = m, p.streams(m)
	f.repeats = nil
	if rows > 1 || p.repeatedRows > 0 {
		f.repeats = p.repeats
	}
	slots := p.slots + len(f.repeats)
	if m.InPlace {
		slots += len(p.spares)
	}
	if p == f.plan && rows == f.rows && columns == f.columns && slots*f.stride <= len(f.slots) {
		return
	}

	if p != f.plan && p.fusedFor.target != nil {
		f.suspicion = grown(f.suspicion, len(p.steps))
		clear(f.suspicion)
	}
	f.plan, f.rows, f.columns, f.filled = p, rows, columns, f.filled[:0]
	f.at, f.trees = grown(f.at, len(p.operands)), grown(f.trees, p.trees)
	f.stride = (max(rows, p.repeatedRows)*columns*p.widest + spreadSlack + cacheLine - 1) / cacheLine * cacheLine
	if bytes := slots * f.stride; bytes > len(f.slots) {
		room := make([]byte, bytes+cacheLine)
		f.slots = room[-uintptr(unsafe.Pointer(&room[0]))%cacheLine:]
	}
	for i, place := range p.operands {
		switch place.kind {
		case inConstant:
			f.at[i] = unsafe.Pointer(&p.constants[place.index])
		case inSlot:
			f.at[i] = f.slot(place.index)
		}
	}
}

func (f *frame) slot(i int) unsafe.Pointer { return unsafe.Pointer(&f.slots[i*f.stride]) }

func (f *frame) repeatSlot(i int) unsafe.Pointer { return f.slot(f.plan.slots + i) }

func (f *frame) spareSlot(i int) unsafe.Pointer { return f.repeatSlot(len(f.repeats) + i) }

// repeatColumns copies each input that has a value for each column, once for every row of a tile.
// It also renews the fills. It must follow load, and any change to the inputs.
func (f *frame) repeatColumns() {
	for i, index := range f.repeats {
		f.repeatPort(f.repeatSlot(i), &f.plan.ports[index])
	}
	if f.plan.fills != nil {
		f.refill()
	}
}

// refill brings the plan's fills up to date.
func (f *frame) refill() {
	for i, fill := range f.plan.fills {
		var value formula.Cell
		if fill.from.kind == inConstant {
			value = f.plan.constants[fill.from.index]
		} else {
			value = f.memory.Cells[f.plan.ports[fill.from.index].index]
		}
		if i == len(f.filled) {
			f.filled = append(f.filled, ^value)
		}
		if f.filled[i] != value {
			f.filled[i], f.ofRow = value, append(f.ofRow[:0], f.slot(fill.slot), unsafe.Pointer(&f.filled[i]))
			fill.kernel(f.ofRow, f.rows*f.columns)
		}
	}
}

func (f *frame) repeatPort(slot unsafe.Pointer, p *port) {
	size := f.columns * p.size
	repeat(bytesAt(slot, cmp.Or(f.plan.repeatedRows, f.rows)*size), bytesAt(f.memory.Arrays[p.index].Base, size))
}

// moveTo points the operands at the tile that starts at a row and a column.
func (f *frame) moveTo(row, column int) {
	f.row, f.column = row, column
	ports := f.plan.ports
	for i := range ports {
		f.point(&ports[i], f.address(&ports[i]))
	}
	for i, index := range f.repeats {
		f.point(&ports[index], f.repeatSlot(i))
	}
	f.spares = f.spares[:0]
	for i := 0; f.memory.InPlace && i < len(f.plan.spares); i++ {
		if index := f.plan.spares[i]; f.overwritesInput(&ports[index]) {
			f.point(&ports[index], f.spareSlot(len(f.spares)))
			f.spares = append(f.spares, index)
		}
	}
}

// overwritesInput reports whether an output may be the same array as an input that a later step reads.
func (f *frame) overwritesInput(output *port) bool {
	const mostToSearch = 32 // beyond which searching for every output would cost more than copying it
	if len(f.plan.ports) > mostToSearch {
		return true
	}
	arrays := f.memory.Arrays
	for i := range f.plan.ports {
		// No other output is the same array.
		if p := &f.plan.ports[i]; p.deadline > output.deadline && p.shape == output.shape && arrays[p.index].Base == arrays[output.index].Base {
			return true
		}
	}
	return false
}

func (f *frame) point(p *port, address unsafe.Pointer) {
	for _, operand := range p.operands {
		f.at[operand] = address
	}
}

// address returns where a port has its values for the present tile.
func (f *frame) address(p *port) unsafe.Pointer {
	if p.shape == formula.Uniform {
		return unsafe.Pointer(&f.memory.Cells[p.index])
	}
	return unsafe.Add(f.memory.Arrays[p.index].Base, f.memory.Index(p.shape, f.row, f.column)*p.size)
}

// compute computes the present tile: some whole rows, or some columns of one.
// A long plan takes a while even on one tile, so it stops between two steps if ctx is cancelled.
func (f *frame) compute(ctx context.Context, rows, columns int) error {
	const stepsPerCheck = 16
	steps := f.plan.steps
	for i := range steps {
		if (i+1)%stepsPerCheck == 0 {
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		s := &steps[i]
		if f.streaming && s.ahead.port != nil {
			s.ahead.fetch(f.address(s.ahead.port), rows*columns)
		}
		worst := s.worstTime(rows, columns)
		if worst > cost.LongestUninterrupted && s.kernel != nil {
			if err := f.callInPieces(ctx, s, rows, columns); err != nil {
				return err
			}
			continue
		}
		if err := f.pace(ctx, worst); err != nil {
			return err
		}
		switch at := f.at[s.first:s.end]; s.action {
		case callOnce:
			s.kernel(at, count(s.shape, rows, columns))
		case callByRow, spreadRows:
			f.callByRow(s, rows, columns)
		case callNative:
			if err := f.callNative(ctx, i, s.native, at, s.native.count(s.shape, rows, columns)); err != nil {
				return err
			}
		case callNativeByRow:
			if err := f.callNativeByRow(ctx, i, s.native, at, rows, columns); err != nil {
				return err
			}
		case foldRows:
			s.fold.Each(&f.trees[0], at[0], at[1], rows, columns)
		case foldPart:
			s.fold.Add(&f.trees[s.tree], at[0], columns)
		}
	}
	for i, index := range f.spares {
		p := &f.plan.ports[index]
		size := count(p.shape, rows, columns) * p.size
		copy(bytesAt(f.address(p), size), bytesAt(f.spareSlot(i), size))
	}
	return nil
}

// loadAll readies the frame for a run that is one tile.
func (f *frame) loadAll(p *plan, m *formula.Memory) {
	f.load(p, m, m.Rows, m.Columns)
	f.moveTo(0, 0)
	switch s := &p.steps[0]; {
	case p.direct() && s.action == callOnce && s.worstTime(m.Rows, m.Columns) <= cost.LongestUninterrupted:
		f.lone = count(s.shape, m.Rows, m.Columns)
	case p.direct() && s.action == callNative && s.native.isOneCall(s.native.count(s.shape, m.Rows, m.Columns)):
		f.lone = s.native.count(s.shape, m.Rows, m.Columns)
	default:
		f.lone = 0
	}
}

// computeAll follows loadAll. A lone kernel is called on the arrays with nothing in between.
func (f *frame) computeAll(ctx context.Context) error {
	switch s := &f.plan.steps[0]; {
	case f.lone == 0:
		f.repeatColumns()
		err := f.compute(ctx, f.rows, f.columns)
		f.flush()
		return err
	case s.native != nil:
		f.callPiece(0, s.native, f.at, 0, f.lone, false)
	default:
		s.kernel(f.at, f.lone)
	}
	return nil
}

// flush makes the stores that went past the cache visible to other goroutines.
func (f *frame) flush() {
	if f.streamed {
		native.Fence()
		f.streamed = false
	}
}

// count returns how many values of a shape a tile has.
func count(s formula.Shape, rows, columns int) int {
	if s == formula.PerElement {
		return rows * columns
	}
	return rows // a graph with Uniform steps is computed as one row
}

// callByRow takes a step whose scalar changes with the row. Short rows are not worth
// a call each, so their scalars are spread over a slot, and any kernel takes the whole tile.
func (f *frame) callByRow(s *step, rows, columns int) {
	f.ofRow = append(f.ofRow[:0], f.at[s.first:s.end]...)
	at, scalar := f.ofRow, len(s.sizes)-1
	switch size := s.sizes[scalar]; {
	case rows == 1 || columns*size > longestSpread:
	case s.action == spreadRows:
		spread(at[0], at[scalar], size, rows, columns)
		return
	case s.onTile != nil:
		spread(at[scalar+1], at[scalar], size, rows, columns)
		at[scalar] = at[scalar+1]
		s.onTile(at, rows*columns)
		return
	}
	s.kernel(at, columns)
	for range rows - 1 {
		for i, size := range s.sizes[:scalar] {
			at[i] = unsafe.Add(at[i], columns*size)
		}
		at[scalar] = unsafe.Add(at[scalar], s.sizes[scalar])
		s.kernel(at, columns)
	}
}

// computeScalars follows a plan in which every value is Uniform.
func (f *frame) computeScalars(p *plan, m *formula.Memory) {
	f.load(p, m, 1, 1)
	f.moveTo(0, 0)
	f.compute(context.Background(), 1, 1) // which is never cancelled, and takes some nanoseconds a step
}

// startReductions begins a subtree of each reduction of a part of a row.
func (f *frame) startReductions() {
	for i, fold := range f.plan.folds {
		fold.Start(&f.trees[i])
	}
}

// endReduction ends a subtree, and writes its ir.FoldColumns results as one line of partials.
func (f *frame) endReduction(i int, partials unsafe.Pointer, line int) {
	f.plan.folds[i].End(&f.trees[i], partials, line)
}

// finishReduction reduces so many lines of partials to the reduction's cell.
func (f *frame) finishReduction(i int, partials unsafe.Pointer, lines int) {
	result := unsafe.Pointer(&f.memory.Cells[f.plan.results[i]])
	f.plan.folds[i].Each(&f.trees[0], result, partials, 1, lines*ir.FoldColumns)
}
