package formula

import (
	"slices"
	"unsafe"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/kernels/operand"
)

// A Phase is a graph that takes each row by itself, with ports of its own.
type Phase struct {
	*Graph
	// Over is PerElement for a phase on the rows of the run. Any other has one row, whose elements are the values of that shape.
	Over Shape
	// From has a link for each port, but for the Sums and those that follow from the phase's own size.
	From []Link
	// Sums are the outputs whose columns are yet to be added up, into the ports that they stand for.
	Sums []Sum
}

// A Link joins a port of a phase to the port of the [Phases] that it stands for.
type Link struct{ Own, Shared int }

// A Sum is an output of terms, and the addition for them.
type Sum struct {
	Link
	Add *defs.Instance
}

// newPhase writes a share of a graph as a phase. The ports from firstTemporary on carry values between phases.
func newPhase(g *Graph, over Shape, firstTemporary int) Phase {
	p := Phase{Graph: &Graph{}, Over: over}
	addPort := func(from int, output bool) int {
		port := g.Ports[from]
		own := Port{Name: g.PortName(from), Elem: port.Elem, Shape: port.Shape, Output: output, Position: port.Position, OfTable: port.OfTable, Most: port.Most}
		switch {
		case over == PerElement:
		case port.Shape == Uniform && (output || from >= firstTemporary):
			own.Shape = PerRow // as only an array can be written, or give a step a row to work on
		case port.Shape == over && over != Uniform:
			own.Shape = PerElement
		}
		p.From, p.Ports = append(p.From, Link{len(p.Ports), from}), append(p.Ports, own)
		return len(p.Ports) - 1
	}

	copies := make([]*Node, len(g.Nodes))
	for _, n := range g.Nodes {
		attrs, args := n.Attrs, make([]*Node, len(n.Args))
		for i, a := range n.Args {
			args[i] = copies[a.ID]
		}
		switch n.Kind {
		case Further:
		case Read:
			attrs.Port = addPort(n.Port, false)
			copies[n.ID] = p.addNew(attrs)
		case OverRows:
			p.composer = n.composer
			copies[n.ID] = p.Call(n.Instance, args...)[0]
		case ColumnSum:
			copies[n.ID] = args[0]
		default:
			copy(copies[n.ID:], p.Results(p.addNew(attrs, args...)))
		}
	}
	for _, o := range g.Outputs {
		port := addPort(o.Port, true)
		p.Outputs = append(p.Outputs, Output{port, copies[o.ID]})
		if last := len(p.From) - 1; o.Kind == ColumnSum {
			p.Ports[port].Shape, p.Sums, p.From = PerElement, append(p.Sums, Sum{p.From[last], o.Instance}), p.From[:last]
		}
	}
	return p
}

// SummedInputs returns the shared port that holds the terms of each sum. It is nil if the phase has more to do than copy those.
func (p *Phase) SummedInputs() (ports []int) {
	if len(p.Outputs) != len(p.Sums) {
		return nil
	}
	for _, o := range p.Outputs {
		if o.Kind != Read {
			return nil
		}
		own := o.Node.Port
		if port := &p.Ports[own]; port.Shape != PerElement || port.Position {
			return nil
		}
		ports = append(ports, p.From[slices.IndexFunc(p.From, func(l Link) bool { return l.Own == own })].Shared)
	}
	return ports
}

// Enter binds the program of a phase to some rows of the memory of all phases, whose ports are given.
// The caller must have set the arrays of its Sums.
func (b *Binding) Enter(p *Phase, m *Memory, ports []Port, firstRow, rows int) {
	for _, link := range p.From {
		own, port := link.Own, link.Shared
		switch shape := ports[port].Shape; {
		case p.Ports[own].Shape == Uniform:
			b.Cells[own] = m.Cells[port]
		case shape == Uniform && !ports[port].Output:
			b.Arrays[own] = Array{Span: operand.Span{Base: unsafe.Pointer(&m.Cells[port]), Len: 1, Size: ports[port].Elem.Size()}}
		case ports[port].Position:
			b.Arrays[own].First = m.Start(port, shape, firstRow, 0)
		default:
			b.Arrays[own] = m.Arrays[port]
			b.Arrays[own].Skip(int(m.Start(port, shape, firstRow, 0)))
		}
	}
	switch p.Over {
	case PerElement:
		b.Resize(rows, m.Columns)
	case PerColumn:
		b.Resize(1, m.Columns)
	case PerRow:
		b.Resize(1, m.Rows)
	default:
		b.Resize(1, 1)
	}
	b.InPlace, b.DeviceTables = m.InPlace, m.DeviceTables
}

// Resize follows a change of the arrays by a caller that needs no checks.
func (b *Binding) Resize(rows, columns int) {
	b.setSize(size{rows, columns})
	b.UniformsKnown, b.ArraysKnown, b.onDevice = false, false, 0
	for i := range b.Arrays {
		if b.Arrays[i].Buffer != nil {
			b.onDevice++
		}
	}
}
