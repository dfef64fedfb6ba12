package run

import (
	"context"
	"unsafe"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// compute computes the present tile: some whole rows, or some columns of one.
// A long plan takes a while even on one tile, so it stops between two steps if ctx is cancelled.
func (f *frame) compute(ctx context.Context, rows, columns int) error {
	const stepsPerCheck = 16
	f.fillStandIns(rows, columns)
	steps := f.plan.steps
	for i := 0; i < len(steps); i++ {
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
		case runLoop:
			if err := f.runLoop(ctx, s, at, rows, columns); err != nil {
				return err
			}
		case readTable:
			if err := f.gather(s, at, count(s.shape, rows, columns)); err != nil {
				return err
			}
		case drawSequence:
			if err := f.drawSequence(ctx, s, at, rows*columns); err != nil {
				return err
			}
		case foldRows:
			s.fold.Each(&f.trees[0], at[0], at[1], rows, columns)
		case skipFallback:
			if f.allFinite(s.guard, at[0], rows) {
				i += s.guard.skips
			}
		case scanRows:
			s.scan.Each(&f.sums, at[0], at[1], rows, columns)
		case scanPart:
			s.scan.Add(&f.sums, at[0], at[1], f.column, columns)
		case foldPart:
			s.fold.Add(&f.trees[s.tree], at[0], columns)
		}
	}
	for i, index := range f.spares {
		p := &f.plan.ports[index]
		size := count(p.shape, rows, columns) * p.size
		copy(bytesAt(f.address(p), size), bytesAt(f.spareSlot(i), size))
	}
	f.emptyStandIns(rows, columns)
	return nil
}

// loadAll readies the frame for a run that is one tile.
func (f *frame) loadAll(p *plan, m *formula.Memory) {
	f.load(p, m, m.Rows, m.Columns)
	f.moveTo(0, 0)
	switch s := &p.steps[0]; {
	case m.Strided:
		f.lone = 0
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
		isa.Fence()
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
func (f *frame) computeScalars(ctx context.Context, p *plan, m *formula.Memory) error {
	f.load(p, m, 1, 1)
	f.moveTo(0, 0)
	return f.compute(ctx, 1, 1)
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
