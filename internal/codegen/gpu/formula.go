package gpu

import (
	"math/bits"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// A Formula is a whole graph as one kernel. A team of threads takes each row: it makes the reductions
// of one stage after another, from the inputs each time, and then the outputs. For a part of a long
// row, a team takes a segment instead, and writes each reduction as a row of 16.
//
// The kernel takes the address or the cell of each port that the graph uses, and then [Formula.Grid]'s arguments.
type Formula struct {
	Graph *formula.Graph
	team  int // threads, from 16 to a block
	depth int // how many elements of its column a thread reduces
}

// FormulaFor returns the kernel for rows or segments of at most the given length.
func FormulaFor(g *formula.Graph, length int) Formula {
	const leastDepth = 16 // which repays the exchange between threads
	rows := 1 << bits.Len(uint(length-1)/ir.FoldColumns)
	groups := min(max(rows/leastDepth, 1), Threads/ir.FoldColumns)
	if !g.Reduces() {
		return Formula{g, min(max(rows*ir.FoldColumns/mostAtOnce, ir.FoldColumns), Threads), 0}
	}
	return Formula{g, groups * ir.FoldColumns, rows / groups}
}

// Entry returns the name of the kernel.
func (Formula) Entry() string { return "formula" }

// Grid returns the blocks to launch for n elements in rows or segments of the given length, and the last arguments.
func (f Formula) Grid(n, length int) (blocks int, args []uint64) {
	teams, perBlock := (n+length-1)/length, Threads/f.team
	return (teams + perBlock - 1) / perBlock, []uint64{uint64(n), uint64(length), uint64(teams - 1)}
}

func (f Formula) arguments() int { return len(f.Graph.Used()) + 3 }

// mostAtOnce is the most elements that a thread loads before it computes, to keep the memory busy.
const mostAtOnce = 4

// atOnce returns fewer for a kernel that is long.
func atOnce(k *ir.Kernel) int {
	const mostNodes = 1600
	count := mostAtOnce
	for count > 1 && count*len(k.Live()) > mostNodes {
		count /= 2
	}
	return count
}

// A member is one thread of a team, as its code is written.
type member struct {
	thread
	Formula
	ports map[int]value
	known map[*formula.Node]value // those that are the same along the row

	inBlock, inTeam value // the thread's numbers
	row, start      value // the row's number and first element
	length          value // not positive if the team is past the last row
}

func (f Formula) write(t thread) {
	m := &member{thread: t, Formula: f, ports: map[int]value{}, known: map[*formula.Node]value{}}
	m.locate()
	stages := f.Graph.Stages()
	alongRow := make([][]*formula.Node, len(stages)+1)
	for _, n := range f.Graph.Nodes {
		switch {
		case n.Shape == formula.PerElement || n.Kind == formula.Reduce:
		case n.Kind == formula.Constant:
			m.known[n] = fromWord(t, n.Elem, literal(n.Bits))
		case n.Kind == formula.Read:
			m.known[n] = m.read(n, literal(0))
		default:
			alongRow[n.Stage] = append(alongRow[n.Stage], n)
		}
	}
	for stage, nodes := range alongRow {
		if nodes != nil {
			k, inputs := fuse(f.Graph, nodes, m.known)
			for i, v := range m.inline(k, m.valuesOf(inputs, literal(0))...) {
				m.known[nodes[i]] = v
			}
		}
		if stage < len(stages) {
			m.reduce(stages[stage])
		}
	}
	m.writeOutputs()
}

func (m *member) locate() {
	used := m.Graph.Used()
	for i, port := range used {
		m.ports[port] = m.argument(i)
	}
	n, length, last := m.argument(len(used)), m.argument(len(used)+1), m.argument(len(used)+2)
	block, inBlock := m.position()
	inGrid := m.integer(plus, m.integer(times, block, literal(Threads)), inBlock)
	team := m.integer(shiftRight, inGrid, literal(bits.TrailingZeros(uint(m.team))))
	m.inBlock, m.inTeam = inBlock, m.integer(bitAnd, inBlock, literal(m.team-1))
	m.row, m.start = m.integer(least, team, last), m.integer(times, team, length)
	m.length = m.integer(least, m.integer(minus, n, m.start), length)
}

// index returns where a port has its value for a column of the team's row or segment.
func (m *member) index(port int, column value) value {
	switch shape := m.Graph.Ports[port].Shape; {
	case shape == formula.PerRow && m.Graph.Part:
		return m.variable(literal(0))
	case shape == formula.PerRow:
		return m.row
	case shape == formula.PerColumn && !m.Graph.Part:
		return column
	}
	return m.integer(plus, m.start, column)
}

func (m *member) read(n *formula.Node, column value) value {
	if m.Graph.Ports[n.Port].Shape == formula.Uniform {
		return fromWord(m.thread, n.Elem, m.ports[n.Port])
	}
	return m.load(n.Elem, m.ports[n.Port], m.index(n.Port, column))
}

func (m *member) valuesOf(nodes []*formula.Node, column value) (values []value) {
	for _, n := range nodes {
		v, known := m.known[n]
		if !known {
			v = m.read(n, column)
		}
		values = append(values, v)
	}
	return values
}

// elements computes a fused kernel on count columns, a stride apart, of which the first is in the row.
// It calls use where the others are too.
func (m *member) elements(k *ir.Kernel, inputs []*formula.Node, first value, stride, count int, use func(i int, column value, results []value)) {
	columns, values := make([]value, count), make([][]value, count)
	last := m.integer(minus, m.length, literal(1))
	for i := range count {
		columns[i] = m.integer(plus, first, literal(i*stride))
		values[i] = m.valuesOf(inputs, m.integer(least, columns[i], last))
	}
	for i := range count {
		m.ifLess(columns[i], m.length, func() { use(i, columns[i], m.inline(k, values[i]...)) })
	}
}

// inFirst writes code for the first threads of a team that has a row.
func (m *member) inFirst(threads int, body func()) {
	m.ifLess(m.inTeam, m.integer(least, m.integer(times, m.length, literal(threads)), literal(threads)), body)
}

func (m *member) writeOutputs() {
	var ports []int
	var nodes []*formula.Node
	for _, o := range m.Graph.Outputs {
		if o.Shape == formula.PerElement {
			ports, nodes = append(ports, o.Port), append(nodes, o.Node)
		} else if v, known := m.known[o.Node]; known {
			m.barrier() // the output may be an input, which other threads have yet to read
			m.inFirst(1, func() { m.store(o.Elem, m.ports[o.Port], m.index(o.Port, literal(0)), v) })
		}
	}
	if nodes == nil {
		return
	}
	k, inputs := fuse(m.Graph, nodes, m.known)
	first, count := m.variable(m.inTeam), atOnce(k)
	m.whileLess(first, m.length, func() {
		m.elements(k, inputs, first, m.team, count, func(_ int, column value, results []value) {
			for i, port := range ports {
				m.store(nodes[i].Elem, m.ports[port], m.index(port, column), results[i])
			}
		})
		m.assign(first, m.integer(plus, first, literal(count*m.team)))
	})
}
