package gpu

import (
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A Formula is a whole graph as one kernel. A team takes each row: it makes the reductions of one
// tier after another, and then the outputs. If the graph works on a part of a long row, a team
// takes a segment of that, and leaves a line of 16 for each reduction.
//
// It has an argument for each port that the graph uses: an address, the bits of each part of a Uniform input, or the first value of
// a position. If it is Strided, the stride of each array that is PerElement follows. Last come those of [Geometry.Grid].
type Formula struct {
	Graph *formula.Graph
	Fit
	// Watched adds an argument before the last ones, through which the host can end the graph's loops: see loop.go.
	Watched bool
	// Guard, if it is a type, adds such an argument too: the address of a float. If that is finite, the kernel does nothing.
	Guard ir.Elem
}

// A Fit is what a kernel assumes of its arrays.
type Fit struct {
	// Columns is a power of two that no row exceeds. It is zero for a lone row, which may be cut into segments.
	// That may have any length, or up to [cost.LongestSegment] if the graph finishes a reduction.
	Columns int
	// Length is that of every row, or zero if the kernel serves several lengths.
	Length int
	// Vector is a power of two. In each array, every row starts on a multiple of so many elements of the memory.
	// Unless the row is lone, it also ends on one.
	Vector int
	// Strided says that the rows of each array are their own distance apart.
	Strided bool
}

// RowsOf returns the fit for rows of a length below 2**30, in arrays that allow the given vectors.
// Lengths between two powers of two share a kernel, if the same vectors divide them and they are not very short.
func RowsOf(length, vector int) Fit {
	fit := Fit{Columns: ceilPow2(length), Vector: min(vector, length&-length)}
	if length == fit.Columns || length <= cost.LeastElementsOfRow {
		fit.Length = length
	}
	return fit
}

const formulaEntry = "formula"

// Entry returns the name of the kernel.
func (Formula) Entry() string { return formulaEntry }

// A Geometry is how a kernel's threads share the elements.
type Geometry struct {
	layout
	// ownSegment says that the kernel cuts a lone row as it likes.
	ownSegment bool
}

// Geometry returns that of the kernel. It takes time in proportion to the graph.
func (f Formula) Geometry() Geometry { return f.geometry(planOf(f.Graph).demand) }

func (f Formula) geometry(d demand) Geometry {
	switch {
	case f.Columns > 0 && d.reduces:
		return Geometry{layout: rowLayout(d, f.Vector, f.Columns, cost.MostWarpsOnRow(d.sweeps, f.Columns, d.loaded))}
	case f.Columns > 0:
		return Geometry{layout: rowLayout(d, f.Vector, f.Columns, cost.WarpsOnSegment)}
	case !d.reduces:
		return Geometry{segmentLayout(d, f.Vector), true}
	case f.Graph.Part:
		return Geometry{layout: rowLayout(d, f.Vector, cost.LongestSegment, cost.WarpsOnSegment)}
	}
	return Geometry{layout: rowLayout(d, f.Vector, cost.LongestSegment, cost.WarpsOnRow)}
}

// Grid returns the launch for n elements in rows or segments of the given length, and the kernel's last arguments.
func (g Geometry) Grid(n, length int) (Grid, [4]uint64) {
	if g.ownSegment {
		length = g.chunk() * g.warps
	}
	rows, span := ceilDiv(n, length), g.span(length)
	warps := ceilDiv(length, span)
	arguments := [...]uint64{uint64(n), uint64(length), uint64(span), uint64(warps)}
	if g.sharesBlock() {
		return Grid{ceilDiv(rows, g.mostThreads()/g.lanes*g.rows), g.mostThreads()}, arguments
	}
	return Grid{rows, warps * warpSize}, arguments
}

// A formulaWriter has what the teams of a kernel share.
type formulaWriter struct {
	Fit
	*plan
	// The arguments, by port. Only a complex number that is passed by value has two parts.
	ports       map[int]element
	strides     map[int]value
	warpsInTeam value
}

func (f Formula) write(t *thread) {
	w := &formulaWriter{Fit: f.Fit, plan: planOf(f.Graph)}
	w.takePorts(t)
	if f.Watched {
		t.watch(cost.OperationsBetweenLooks)
	}
	needed := always
	if f.Guard != "" {
		needed = t.isNotFinite(t.load(always, f.Guard.Lane(), place{elem: f.Guard, address: t.argument(addressIn(global))}))
	}
	l := f.geometry(w.demand).layout
	n, length := t.argument(int64Type), t.argument(int64Type)
	span, warps := t.resize(t.argument(int64Type), ir.W32), t.resize(t.argument(int64Type), ir.W32)
	end := afterVector
	switch {
	case f.Columns == 0:
		end = anywhere
	case f.Length == f.Columns:
		end, length, span = atCapacity, t.int64(f.Columns), t.int32(l.chunk()*l.chunks)
	case f.Length > 0:
		length = t.int64(f.Length) // so that the platform's compiler drops the work past the end
	}
	w.warpsInTeam = warps
	if w.reduces {
		t.leastBlocks = ceilDiv(cost.LeastResidentThreads, l.mostThreads())
	}

	// The loads of all the rows are under way before the tables are copied, or anything is computed.
	t.when(needed, func() {
		var rows []*rowWriter
		for _, m := range t.teams(l, end, n, length, span) {
			rows = append(rows, w.startRow(m))
		}
		rows[0].shareTables(w.ordinary...)
		for _, row := range rows {
			row.write()
		}
	})
}

// isNotFinite uses that x - x is a NaN just then.
func (t *thread) isNotFinite(x value) value {
	difference := t.define(x.storage, t.dialect.arithmetic[ir.OpSub], on(x, x))
	isNumber := t.define(storage{Type: ir.Type{Kind: ir.KindMask, Width: x.Width}}, t.dialect.arithmetic[ir.OpEqual], on(difference, difference))
	return t.define(isNumber.storage, t.dialect.operations[ir.OpNot], on(isNumber))
}

func (w *formulaWriter) takePorts(t *thread) {
	g := w.graph
	w.ports, w.strides = map[int]element{}, map[int]value{}
	for i, index := range g.Used() {
		if port := g.Ports[index]; i >= len(g.Outputs) && (port.Shape == formula.Uniform || port.Position) {
			for range port.Elem.Parts() {
				w.ports[index] = append(w.ports[index], t.fromBits(port.Elem.Part(), t.argument(int64Type)))
			}
		} else {
			w.ports[index] = element{t.argument(addressIn(global))}
		}
	}
	for _, index := range g.Used() {
		if port := g.Ports[index]; w.Strided && port.Shape == formula.PerElement && !port.Position {
			w.strides[index] = t.argument(int64Type)
		}
	}
}
