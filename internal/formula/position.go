package formula

import (
	"fmt"
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

var positionNames = [...]string{Uniform: "Columns", PerRow: "Row", PerColumn: "Column", PerElement: "Index"}

// Position returns the number of each element, row or column, or for Uniform how many columns there are.
// A run is refused if that passes what the given type counts exactly. The value has that
// type if it is an integer of 32 or 64 bits, and is otherwise the narrowest of those that will do.
func (g *Graph) Position(s Shape, e ir.Elem) *Node {
	p := Port{Name: fmt.Sprintf("%s[%s]", positionNames[s], e), Elem: e, Shape: s, Position: s != Uniform, RowLength: s == Uniform, Most: mostCounted(e)}
	switch {
	case e.Kind() == ir.KindInt && e.Size() >= 4:
	case p.Most <= math.MaxInt32:
		p.Elem = ir.Int32
	default:
		p.Elem = ir.Int64
	}
	port := slices.Index(g.Ports, p)
	if port < 0 {
		port, g.Ports = len(g.Ports), append(g.Ports, p)
	}
	return g.add(Attrs{Kind: Read, Elem: p.Elem, Port: port})
}

// Columns returns the length of a row, as an int64.
func (g *Graph) Columns() *Node { return g.Position(Uniform, ir.Int64) }

// mostCounted returns the number up to which a type holds every whole one.
func mostCounted(e ir.Elem) int64 {
	switch {
	case e.Kind() == ir.KindFloat:
		return 2 << e.Format().FractionBits
	case e.Signed() || e.Size() == 8:
		return int64(allBits(e) / 2)
	}
	return int64(allBits(e))
}

// Implied reports whether the port's values follow from the size of a run, or from one of its tables.
func (p *Port) Implied() bool { return p.Position || p.RowLength || p.OfTable != 0 }

// IsArray reports whether the port's values are in a slice or a buffer.
func (p *Port) IsArray() bool { return !p.Position && (p.Shape != Uniform || p.Output) }
