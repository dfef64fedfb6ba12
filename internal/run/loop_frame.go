package run

import (
	"bytes"
	"context"
	"slices"
	"unsafe"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A loopFrame is the memory in which one goroutine takes some elements through a loop.
//
// It has a copy of their operands, so a loop writes nothing but final values, and may stop at any round. An element
// that is done retires: its state goes to the step's destinations, and the last of those that go on takes its place.
// So no round is made for it, which might be costly or never end, and a few slow elements cost little.
type loopFrame struct {
	*loop
	memory     formula.Memory // of the loop's graphs: its Columns are the elements that go on
	room       []uint64
	more, step frame // that for more also calls any native kernel

	destinations []unsafe.Pointer
	at           []unsafe.Pointer // of the native kernel's parameters
	rounds       int64            // its last

	// origins has the element that each place holds. It is empty until the first has retired.
	origins []int32
	// Of the elements that retire together: their places and origins, and the places of those that replace them.
	done, doneOrigins, replacements []int32
}

// widestVector is the most lanes that any machine has.
const widestVector = 16

// runLoop computes a step that is a loop, a part of the tile at a time: whole rows, or some columns of one.
func (f *frame) runLoop(ctx context.Context, s *step, at []unsafe.Pointer, rows, columns int) error {
	if f.inner == nil {
		f.inner = new(loopFrame)
	}
	if s.shape != formula.PerElement {
		rows, columns = 1, rows
	}
	w, tile := f.inner, formula.Memory{Columns: columns}
	w.load(s.loop, f.memory)
	destinations, operands := at[:len(w.results)], at[len(w.results):]
	height, width := max(1, cost.LoopTile/max(columns, 1)), min(columns, cost.LoopTile)
	for row := 0; row < rows; row += height {
		for column := 0; column < columns; column += width {
			for port, shape := range w.shapes {
				from := unsafe.Add(operands[port], tile.Index(shape, row, column)*w.memory.Arrays[port].Size)
				w.copyOperand(port, from, min(height, rows-row), min(width, columns-column))
			}
			for i, port := range w.results {
				w.destinations[i] = unsafe.Add(destinations[i], (row*columns+column)*w.memory.Arrays[port].Size)
			}
			if err := w.iterate(ctx, min(height, rows-row)*min(width, columns-column)); err != nil {
				return err
			}
		}
	}
	return nil
}

// load gives each port of a loop its memory.
func (w *loopFrame) load(l *loop, outer *formula.Memory) {
	m := &w.memory
	if m.DeviceTables = outer.DeviceTables; l == w.loop {
		return
	}
	ports, words := l.Step.Ports, 0
	// Each array is followed by room for a last vector, and for what [spread] writes too much.
	wordsOf := func(p formula.Port) int { return (cost.LoopTile*p.Elem.Size() + 2*cacheLine) / 8 }
	for _, p := range ports {
		words += wordsOf(p)
	}
	w.loop, w.room, w.destinations = l, grown(w.room, words+cacheLine/8), grown(w.destinations, len(l.results))
	m.Rows, m.Arrays, m.Cells = 1, grown(m.Arrays, len(ports)), grown(m.Cells, len(ports))
	room := w.room[-uintptr(unsafe.Pointer(&w.room[0]))%cacheLine/8:]
	for i, p := range ports {
		m.Arrays[i].Base, m.Arrays[i].Size, room = unsafe.Pointer(&room[0]), p.Elem.Size(), room[wordsOf(p):]
	}
}

// copyOperand takes the values of one for so many rows and columns.
func (w *loopFrame) copyOperand(port int, from unsafe.Pointer, rows, columns int) {
	a := &w.memory.Arrays[port]
	all := bytesAt(a.Base, rows*columns*a.Size)
	switch shape := w.shapes[port]; {
	case w.Step.Ports[port].Shape == formula.Uniform:
		copy(bytesAt(unsafe.Pointer(&w.memory.Cells[port]), a.Size), bytesAt(from, a.Size))
	case shape == formula.PerElement:
		copy(all, bytesAt(from, len(all)))
	case shape == formula.PerColumn:
		repeat(all, bytesAt(from, columns*a.Size))
	case shape == formula.PerRow && rows > 1:
		spread(a.Base, from, a.Size, rows, columns)
	default:
		repeat(all, bytesAt(from, a.Size))
	}
}

// iterate takes so many elements through the loop, and writes their last state.
func (w *loopFrame) iterate(ctx context.Context, elements int) error {
	m := &w.memory
	m.Columns, w.origins = elements, w.origins[:0]
	var loaded *rounds
	for left, stint := w.Limit, cost.FirstStint; left > 0 && m.Columns > 0; {
		r, err := w.roundsFor(m), ctx.Err()
		if r.kernel == nil && r != loaded {
			w.more.loadRound(r.more, m)
			w.step.loadRound(r.step, m)
			loaded = r
		}
		switch {
		case err != nil:
		case r.kernel == nil:
			err = w.oneRound(ctx, r)
			left--
		default:
			count := min(left, stint, r.most)
			err, left, stint = w.manyRounds(ctx, r, count), left-count, min(cost.NextStint(stint), r.most)
			if err == nil && left > 0 && w.worthRetiring(min(left, stint)) {
				w.retireDone()
			}
		}
		if err != nil {
			return err
		}
	}
	w.retireAll()
	return nil
}

func (f *frame) loadRound(p *plan, m *formula.Memory) {
	f.load(p, m, 1, cost.LoopTile)
	f.repeatColumns()
}

// oneRound retires the elements that are done, and gives the others their next state.
func (w *loopFrame) oneRound(ctx context.Context, r *rounds) error {
	m := &w.memory
	if r == &w.tiled && m.DeviceTables == nil {
		w.spend(ctx, r.more.time(1, m.Columns)+r.step.time(1, m.Columns)+cost.NanosecondsPerCall*float64(len(r.more.steps)+len(r.step.steps)))
	}
	w.more.moveTo(0, 0)
	if err := w.more.compute(ctx, 1, m.Columns); err != nil {
		return err
	}
	if w.retireDone(); m.Columns == 0 {
		return nil
	}
	w.step.moveTo(0, 0)
	err := w.step.compute(ctx, 1, m.Columns)
	for port, next := range w.Step.Outputs {
		m.Arrays[port].Base, m.Arrays[next.Port].Base = m.Arrays[next.Port].Base, m.Arrays[port].Base
	}
	return err
}

// manyRounds has the native kernel make up to so many, and say which elements would go on.
func (w *loopFrame) manyRounds(ctx context.Context, r *rounds, count int) error {
	m, call := &w.memory, r.kernel
	// The kernel would pad a last vector with values of its own, for which the loop might not end.
	padded := (m.Columns + widestVector - 1) / widestVector * widestVector
	w.at, w.rounds = w.at[:0], int64(count)
	for i, port := range r.ports {
		a := &m.Arrays[port]
		if i >= call.slices {
			w.at = append(w.at, unsafe.Pointer(&m.Cells[port]))
			continue
		}
		if w.at = append(w.at, a.Base); padded > m.Columns && !call.params[i].output {
			repeat(bytesAt(unsafe.Add(a.Base, m.Columns*a.Size), (padded-m.Columns)*a.Size), bytesAt(a.Base, a.Size))
		}
	}
	w.at = append(w.at, unsafe.Pointer(&w.rounds)) // whose low half comes first, on the machines that have native code
	for first := 0; first < padded; first += cost.LoopPiece {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.more.invoke(call.kernel, call, w.at, first, min(cost.LoopPiece, padded-first), false)
	}
	return nil
}

// goesOn returns the last results of the condition.
func (w *loopFrame) goesOn() []byte {
	return bytesAt(w.memory.Arrays[w.More.Outputs[0].Port].Base, w.memory.Columns)
}

// worthRetiring reports whether to do that before a kernel makes so many more rounds. It leaves a block at once
// if all its elements are done. So those that are done cost time only beside others that go on.
func (w *loopFrame) worthRetiring(rounds int) bool {
	var going, idle int
	for block := range slices.Chunk(w.goesOn(), cost.WidestBlock) {
		if count := bytes.Count(block, []byte{1}); count > 0 {
			going, idle = going+count, idle+len(block)-count
		}
	}
	return going == 0 || cost.WorthRetiring(w.weight, float64(idle)*float64(rounds), w.memory.Columns)
}

// retireDone retires the elements for which the condition has just been found false.
func (w *loopFrame) retireDone() {
	m := &w.memory
	goesOn := w.goesOn()
	left := bytes.Count(goesOn, []byte{1})
	switch left {
	case m.Columns:
		return
	case 0:
		w.retireAll()
		return
	}

	for i := len(w.origins); i < m.Columns; i++ {
		w.origins = append(w.origins, int32(i))
	}
	w.done, w.replacements = placesOf(w.done, goesOn, 0, 0), placesOf(w.replacements, goesOn, left, 1)
	w.doneOrigins = grown(w.doneOrigins, len(w.done))
	for i, place := range w.done {
		w.doneOrigins[i] = w.origins[place]
	}
	for i, port := range w.results {
		moveElements(w.destinations[i], m.Arrays[port].Base, m.Arrays[port].Size, w.doneOrigins, w.done)
	}
	// The first places that have come free are those before left.
	for port, p := range w.Operands() {
		if a := &m.Arrays[port]; p.Shape != formula.Uniform {
			moveElements(a.Base, a.Base, a.Size, w.done, w.replacements)
		}
	}
	origins := unsafe.Pointer(&w.origins[0])
	moveElements(origins, origins, 4, w.done, w.replacements)
	m.Columns = left
}

// placesOf lists those from first on whose flag is the wanted one, which is 0 or 1. It reuses the memory of places.
func placesOf(places []int32, flags []byte, first int, wanted byte) []int32 {
	places, count := grown(places, cost.LoopTile), 0
	for first < len(flags) {
		skipped := bytes.IndexByte(flags[first:], wanted)
		if skipped < 0 {
			break
		}
		// The next few are taken with no branch, which could not be predicted.
		first += skipped
		for end := min(first+16, len(flags)); first < end; first++ {
			places[count] = int32(first)
			count += int(flags[first] ^ wanted ^ 1)
		}
	}
	return places[:count]
}

// retireAll retires the elements that are left.
func (w *loopFrame) retireAll() {
	m := &w.memory
	w.done = w.done[:0]
	for i := 0; len(w.origins) > 0 && i < m.Columns; i++ {
		w.done = append(w.done, int32(i))
	}
	for i, port := range w.results {
		if a := &m.Arrays[port]; len(w.origins) == 0 {
			copy(bytesAt(w.destinations[i], m.Columns*a.Size), bytesAt(a.Base, m.Columns*a.Size))
		} else {
			moveElements(w.destinations[i], a.Base, a.Size, w.origins, w.done)
		}
	}
	m.Columns = 0
}

// moveElements copies element from[i] of src to element to[i] of dst, for every i that from has.
func moveElements(dst, src unsafe.Pointer, size int, to, from []int32) {
	switch size {
	case 1:
		moveEach[uint8](dst, src, to, from)
	case 2:
		moveEach[uint16](dst, src, to, from)
	case 4:
		moveEach[uint32](dst, src, to, from)
	case 8:
		moveEach[uint64](dst, src, to, from)
	default:
		moveEach[[2]uint64](dst, src, to, from)
	}
}

func moveEach[T any](dst, src unsafe.Pointer, to, from []int32) {
	size := unsafe.Sizeof(*new(T))
	for i, place := range from {
		*(*T)(unsafe.Add(dst, uintptr(to[i])*size)) = *(*T)(unsafe.Add(src, uintptr(place)*size))
	}
}
