package run

import (
	"unsafe"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/kernels/reduce"
)

// A worker is the memory with which one goroutine computes tiles.
type worker struct {
	run      *Run
	at       []unsafe.Pointer // by place
	operands operands
	cells    []formula.Cell
	slots    []byte
	trees    []reduce.Room

	row, column int // where the current tile starts
	streaming   bool

	// For a long row that the worker is in charge of:
	own      job
	reduced  []formula.Cell // by port
	partials []float64      // for each fold of a pass, a row for each chunk

	help func() // made once, so that starting a goroutine allocates nothing
}

// grown returns s with the given length, and any contents.
func grown[T any](s []T, length int) []T {
	if length > cap(s) {
		return make([]T, length)
	}
	return s[:length]
}

// prepare lays out the memory for a job, and computes its uniform values.
func (w *worker) prepare(j *job) {
	const line = 64
	p := j.plan
	w.streaming = w.run.streams(p)
	w.at, w.cells, w.trees = grown(w.at, p.places), grown(w.cells, len(p.cells)), grown(w.trees, p.trees)
	for i, c := range p.cells {
		w.cells[i], w.at[c.place] = c.first, unsafe.Pointer(&w.cells[i])
	}
	stride := (j.tileRows*j.tileColumns*p.widest + line - 1) &^ (line - 1)
	w.slots = grown(w.slots, len(p.slots)*stride+line)
	start := int(-uintptr(unsafe.Pointer(&w.slots[0])) % line)
	for i, slot := range p.slots {
		w.at[slot] = unsafe.Pointer(&w.slots[start+i*stride])
	}

	for i := range p.arrays {
		switch a := &p.arrays[i]; {
		case a.index >= len(w.run.Args):
			w.at[a.place] = unsafe.Pointer(&j.leader.reduced[a.index])
		case a.Shape == formula.Uniform:
			w.at[a.place] = unsafe.Pointer(&w.run.Args[a.index].Cell)
		case a.Shape == formula.PerColumn && j.tileRows > 1:
			w.at[a.place] = w.at[a.spare]
			bytes := j.tileColumns * a.size
			repeat(slice[byte](w.at[a.spare], j.tileRows*bytes), slice[byte](w.address(a, 0, 0), bytes))
		default:
			w.at[a.place] = w.address(a, j.row, 0)
		}
	}
	w.execute(p.once, 1, 1)
}

func (w *worker) address(a *array, row, column int) unsafe.Pointer {
	return unsafe.Add(w.run.Args[a.index].Base, w.run.Index(a.Shape, row, column)*a.size)
}

// tile computes some whole rows, or some columns of one.
func (w *worker) tile(p *plan, row, rows, column, columns int) {
	inPlace := w.run.InPlace
	w.row, w.column = row, column
	for i := range p.arrays {
		switch a := &p.arrays[i]; {
		case a.Output && inPlace:
			w.at[a.place] = w.at[a.spare]
		case a.Shape == formula.Uniform, a.Shape == formula.PerColumn && !p.graph.Part:
		default:
			w.at[a.place] = w.address(a, row, column)
		}
	}
	w.execute(p.steps, rows, columns)
	for i := 0; inPlace && i < len(p.arrays) && p.arrays[i].Output; i++ {
		a := &p.arrays[i]
		bytes := count(a.Shape, rows, columns) * a.size
		copy(slice[byte](w.address(a, row, column), bytes), slice[byte](w.at[a.spare], bytes))
	}
}

// count returns how many values of a shape a tile has.
func count(s formula.Shape, rows, columns int) int {
	switch s {
	case formula.Uniform:
		return 1
	case formula.PerRow:
		return rows
	}
	return rows * columns
}

func (w *worker) execute(steps []step, rows, columns int) {
	at := &w.operands
	for i := range steps {
		s := &steps[i]
		if w.streaming && s.ahead.array != nil {
			s.ahead.fetch(w.address(s.ahead.array, w.row, w.column), rows*columns)
		}
		for j, place := range s.operands {
			at[j] = w.at[place]
		}
		switch s.action {
		case callOnce:
			s.kernel(at, count(s.shape, rows, columns))
		case callByRow:
			s.kernel(at, columns)
			for scalar, row := len(s.sizes)-1, 1; row < rows; row++ {
				for j, size := range s.sizes[:scalar] {
					at[j] = unsafe.Add(at[j], columns*size)
				}
				at[scalar] = unsafe.Add(at[scalar], s.sizes[scalar])
				s.kernel(at, columns)
			}
		case foldRows:
			s.fold.each(&w.trees[0], at[1], at[0], rows, columns)
		case foldPart:
			s.fold.add(&w.trees[s.tree], at[0], columns)
		}
	}
}
