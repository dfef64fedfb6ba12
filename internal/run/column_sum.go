package run

import (
	"context"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// The sum of some rows is that of the even ones plus that of the odd ones, each found in the same way.
// So the rows that are a power of two apart make a subtree, and every addition can be one of two long stretches of memory:
//
//   - A tile is a power of two of neighbouring rows. Tiles are added to each other element by element.
//   - The tiles that are a power of two apart make a branch, which one goroutine sums.
//   - The sums of the branches lie one after another. The second half of those rows is added to the first, until one is left.

// sumPrograms are those that one sum needs beside its terms.
type sumPrograms struct {
	add, copy *Program
	addKernel kernel.Func // for stretches on the host that are too short to repay a run
}

// The ports of those programs.
const (
	addX, addY, addSum = 0, 1, 2
	copyFrom, copyTo   = 0, 1
)

func compileSum(sum formula.Sum, library kernel.Library) sumPrograms {
	e, add, duplicate := sum.Add.T, &formula.Graph{}, &formula.Graph{}
	x, y := add.Input("x", e, formula.PerElement), add.Input("y", e, formula.PerElement)
	add.Output("sum", add.Call(sum.Add, x, y)[0])
	duplicate.Output("to", duplicate.Input("from", e, formula.PerElement))
	return sumPrograms{Compile(add, library), Compile(duplicate, library), library.Find(sum.Add.Name).Func}
}

// A columnSum computes the phases that have sums.
//
// Its room is made of slots, each for a tile of terms. A sum has one for each branch,
// and then for each goroutine a stack of them, where subtrees wait for their partners.
type columnSum struct {
	tileRows, tiles, branches, workers int
	depth                              int // of a stack
	bytes                              int
	room                               formula.Array

	// Of the phase in progress:
	ctx     context.Context
	run     *Run
	machine *Machine
	phase   int
	arrays  []formula.Array // the slots of each sum

	summers []*summer // by worker
	job     job
}

// A summer is the runs with which one goroutine computes and adds terms.
type summer struct {
	*columnSum
	worker int
	runs   map[*Program]*Run
	at     [3]unsafe.Pointer // of an addKernel
	err    error
}

// plan sizes the tiles, and finds how much room the sums of any phase need.
func (s *columnSum) plan(r *Run, m *Machine) {
	termBytes, time := 0, 0.0
	for _, phase := range r.phased.list {
		bytes := 0
		for _, sum := range phase.Sums {
			bytes += sum.Add.T.Size()
		}
		if bytes > 0 {
			termBytes, time = max(termBytes, bytes), max(time, phase.program.body.tiled.time(r.Rows, r.Columns))
		}
	}
	if s.bytes = 0; termBytes == 0 {
		return
	}
	s.tileRows = cost.SummedRows(m.SummedTile, r.Rows, r.Columns)
	s.tiles, s.workers, s.branches = (r.Rows+s.tileRows-1)/s.tileRows, 1, 1
	if m.sharesTiles {
		s.workers = max(1, min(r.workersFor(time), s.tiles))
		s.branches = cost.Branches(s.workers)
	}
	s.depth = bits.Len(uint(max(s.tiles-1, 0) / s.branches))
	s.bytes = s.slotElements(r) * termBytes
	for len(s.summers) < s.workers {
		s.summers = append(s.summers, &summer{columnSum: s, worker: len(s.summers), runs: map[*Program]*Run{}})
	}
}

func (s *columnSum) slots() int { return s.branches + s.workers*s.depth }

// slotElements returns the room for all the slots of one sum. It is rounded up so that the next sum's, of any type, are aligned.
func (s *columnSum) slotElements(r *Run) int { return (s.slots()*s.tileRows*r.Columns + 3) &^ 3 }

// compute computes a phase, with its sums.
func (s *columnSum) compute(ctx context.Context, r *Run, m *Machine, index int) error {
	phase := &r.phased.list[index]
	s.ctx, s.run, s.machine, s.phase, s.arrays = ctx, r, m, index, s.arrays[:0]
	defer func() { s.ctx = nil }()
	used := 0 // bytes
	for _, sum := range phase.Sums {
		s.arrays = append(s.arrays, s.room)
		slots := &s.arrays[len(s.arrays)-1]
		slots.Skip(used)
		slots.Len, slots.Size = s.slotElements(r), sum.Add.T.Size()
		used += slots.Len * slots.Size
	}

	leader, workers := s.summers[0], s.workers
	if m.samples {
		workers = 1
	}
	r.begin(ctx)
	r.do(&s.job, task{unit: branches, leader: r.worker(0), end: min(s.branches, s.tiles), chunk: 1}, workers)
	err := r.end()
	for _, w := range s.summers {
		if w.err != nil {
			err, w.err = w.err, nil
		}
	}

	rows := min(s.branches*s.tileRows, r.Rows)
	for half := s.branches * s.tileRows / 2; half > 0 && err == nil; half /= 2 {
		if rows > half {
			err, rows = leader.add(0, half, rows-half), half
		}
	}
	for i := 0; i < len(phase.Sums) && err == nil; i++ {
		err = leader.deliver(i)
	}
	return err
}

// sumBranch leaves the sum of a branch in its slot.
func (w *summer) sumBranch(branch int) {
	if w.err = w.sumTiles(branch, w.branches, branch, w.branches+w.worker*w.depth); w.err != nil {
		w.run.stopped.Store(true)
	}
}

// sumTiles sums the tiles from first on that are a step apart, into a slot. It may use the slots from spare on.
func (w *summer) sumTiles(first, step, slot, spare int) error {
	if first+step >= w.tiles {
		return w.computeTerms(first, slot)
	}
	if first+2*step >= w.tiles && w.addInputs(first, first+step, slot) {
		return nil
	}
	if err := w.sumTiles(first, 2*step, slot, spare); err != nil || w.run.shouldStop() {
		return err
	}
	if !w.machine.samples {
		if err := w.sumTiles(first+step, 2*step, spare, spare+1); err != nil {
			return err
		}
	}
	return w.add(slot*w.tileRows, spare*w.tileRows, w.rowsOf(first+step))
}

// rowsOf returns those of a tile, and so of any sum of tiles that starts with it.
func (s *columnSum) rowsOf(tile int) int { return min(s.tileRows, s.run.Rows-tile*s.tileRows) }

func (w *summer) computeTerms(tile, slot int) error {
	p := w.run.phased
	phase := &p.list[w.phase]
	r := w.runOf(phase.program)
	for i, sum := range phase.Sums {
		r.Arrays[sum.Own] = w.arrays[i]
		r.Arrays[sum.Own].Skip(slot * w.tileRows * w.run.Columns)
	}
	r.Enter(phase.Phase, &p.memory, p.ports, tile*w.tileRows, w.rowsOf(tile))
	return w.compute(r, true)
}

// addInputs adds two tiles into a slot, if their terms lie in the inputs already, and reports whether they do.
func (w *summer) addInputs(first, second, slot int) bool {
	p, elements := w.run.phased, w.tileRows*w.run.Columns
	phase := &p.list[w.phase]
	needsCopy := func(port int) bool {
		return p.memory.Arrays[port].Stride != 0 || !w.isSlight(&p.memory.Arrays[port], elements)
	}
	if phase.summedInputs == nil || slices.ContainsFunc(phase.summedInputs, needsCopy) {
		return false
	}
	if !w.isSlight(&w.room, elements) || w.rowsOf(second) < w.tileRows {
		return false
	}
	for i, port := range phase.summedInputs {
		terms, bytes := p.memory.Arrays[port].Base, elements*w.arrays[i].Size
		w.at[0], w.at[1], w.at[2] = unsafe.Add(w.arrays[i].Base, slot*bytes), unsafe.Add(terms, first*bytes), unsafe.Add(terms, second*bytes)
		phase.sums[i].addKernel(w.at[:], elements)
	}
	return true
}

// add adds so many rows of the slots to others, in every sum.
func (w *summer) add(to, from, rows int) error {
	columns := w.run.Columns
	for i, programs := range w.run.phased.list[w.phase].sums {
		if slots := &w.arrays[i]; w.isSlight(slots, rows*columns) {
			sum := unsafe.Add(slots.Base, to*columns*slots.Size)
			w.at[0], w.at[1], w.at[2] = sum, sum, unsafe.Add(slots.Base, from*columns*slots.Size)
			programs.addKernel(w.at[:], rows*columns)
			continue
		}
		r := w.runOf(programs.add)
		sum := w.arrays[i].From(to * columns)
		r.Arrays[addX], r.Arrays[addY], r.Arrays[addSum] = sum, w.arrays[i].From(from*columns), sum
		r.Resize(rows, columns)
		r.InPlace = true
		if err := w.compute(r, false); err != nil {
			return err
		}
	}
	return nil
}

// isSlight reports whether a step on so many elements of an array had better be done at once than as a run.
func (w *summer) isSlight(a *formula.Array, elements int) bool {
	return a.Buffer == nil && elements <= cost.SummedTile && !w.machine.samples
}

// deliver copies a finished sum to its port.
func (w *summer) deliver(i int) error {
	p := w.run.phased
	phase, total := &p.list[w.phase], w.arrays[i]
	if w.run.Rows == 0 {
		zeros := make([]uint64, w.run.Columns+1)
		total = formula.Array{Span: operand.Of(zeros)}
		total.Size = w.arrays[i].Size
	}
	to, columns := &p.memory.Arrays[phase.Sums[i].Shared], w.run.Columns
	if w.isSlight(&total, columns) && w.isSlight(to, columns) {
		copy(bytesAt(to.Base, columns*to.Size), bytesAt(total.Base, columns*to.Size))
		return nil
	}
	r := w.runOf(phase.sums[i].copy)
	r.Arrays[copyFrom], r.Arrays[copyTo] = total, *to
	r.Resize(1, columns)
	return w.compute(r, false)
}

func (w *summer) runOf(p *Program) *Run {
	if w.runs[p] == nil {
		w.runs[p] = p.newRun()
	}
	return w.runs[p]
}

func (w *summer) compute(r *Run, main bool) error {
	cores := w.run.Cores
	if w.workers > 1 {
		cores = 1
	}
	return w.machine.compute(w.ctx, r, cores, main)
}
