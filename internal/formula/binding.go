package formula

import (
	"errors"
	"fmt"
	"slices"
)

// A Binding is the checked arguments of one run. It can be used again for the next.
type Binding struct {
	Args          []Arg // by port
	Rows, Columns int
	Cores         int  // zero if there is no limit
	InPlace       bool // whether an output is also an input

	ports  []Port
	byName map[string]int
	flat   bool // whether rows make no difference
}

// NewBinding returns a binding for runs of g.
func NewBinding(g *Graph) Binding {
	b := Binding{Args: make([]Arg, len(g.Ports)), ports: g.Ports, byName: map[string]int{}}
	b.flat = !slices.ContainsFunc(g.Nodes, func(n *Node) bool {
		return n.Shape == PerRow || n.Kind == Read && g.Ports[n.Port].Shape == PerColumn
	})
	for i, p := range g.Ports {
		b.byName[p.Name] = i
	}
	return b
}

// Bind takes the arguments of a run, or returns the first fault in them.
func (b *Binding) Bind(args []Arg) error {
	clear(b.Args)
	b.Cores, b.Columns, b.InPlace = 0, 0, false
	for i := range args {
		if err := b.take(&args[i], i); err != nil {
			return err
		}
	}
	if err := b.measure(); err != nil {
		return err
	}
	return b.checkOverlap()
}

// take accepts one argument. Most callers give them in the order of the ports.
func (b *Binding) take(a *Arg, port int) error {
	switch {
	case a.Role == 0:
		return errors.New("an argument is the zero Arg")
	case a.Role == RowLength && a.Setting <= 0:
		return fmt.Errorf("the row length is %d, but must be positive", a.Setting)
	case a.Role == Cores && a.Setting <= 0:
		return fmt.Errorf("the number of cores is %d, but must be positive", a.Setting)
	case a.Role == RowLength:
		b.Columns = a.Setting
		return nil
	case a.Role == Cores:
		b.Cores = a.Setting
		return nil
	case a.Err != nil:
		return fmt.Errorf("%s: %w", a.Name, a.Err)
	}
	known := port < len(b.ports) && b.ports[port].Name == a.Name
	if !known {
		port, known = b.byName[a.Name]
	}
	if !known {
		return fmt.Errorf("the formula has nothing named %q", a.Name)
	}
	switch p := &b.ports[port]; {
	case b.Args[port].Role != 0:
		return fmt.Errorf("%s is given twice", p.Name)
	case p.Shape == Uniform && a.Role != Scalar:
		return fmt.Errorf("%s is a parameter, but is given a slice", p.Name)
	case p.Shape != Uniform && a.Role == Scalar:
		return fmt.Errorf("%s needs a slice, but is given a scalar", p.Name)
	case p.Elem != a.Elem:
		return fmt.Errorf("%s is %s in the formula, but is given as %s", p.Name, p.Elem, a.Elem)
	}
	b.Args[port] = *a
	return nil
}

// measure finds the rows and columns, and checks every length against them.
func (b *Binding) measure() error {
	first := -1
	for i := range b.ports {
		if b.Args[i].Role == 0 {
			return fmt.Errorf("%s is not given", b.ports[i].Name)
		}
		if first < 0 && b.ports[i].Shape == PerElement {
			first = i
		}
	}
	n := b.Args[first].Len
	switch {
	case b.Columns == 0:
		b.Rows, b.Columns = 1, n
	case n%b.Columns != 0:
		return fmt.Errorf("%s has %d elements, which is no whole number of rows of %d", b.ports[first].Name, n, b.Columns)
	default:
		b.Rows = n / b.Columns
	}
	for i := range b.ports {
		switch a, shape := &b.Args[i], b.ports[i].Shape; {
		case shape == PerElement && a.Len != n:
			return fmt.Errorf("lengths differ: %s has %d elements and %s has %d", b.ports[first].Name, n, a.Name, a.Len)
		case shape == PerRow && a.Len != b.Rows:
			return fmt.Errorf("%s has %d elements, but needs one for each row, of which there are %d", a.Name, a.Len, b.Rows)
		case shape == PerColumn && a.Len != b.Columns:
			return fmt.Errorf("%s has %d elements, but needs one for each column, of which there are %d", a.Name, a.Len, b.Columns)
		}
	}
	if b.flat {
		b.Rows, b.Columns = 1, n
	}
	return nil
}

func (b *Binding) checkOverlap() error {
	for i := range b.ports {
		for j := 0; j < len(b.ports) && b.ports[i].Output; j++ {
			switch out, other := &b.Args[i], &b.Args[j]; {
			case i == j || !out.Overlaps(other.Span):
			case b.ports[j].Output:
				return fmt.Errorf("the outputs %s and %s overlap", out.Name, other.Name)
			case out.Span != other.Span || b.ports[i].Shape != b.ports[j].Shape:
				return fmt.Errorf("%s overlaps %s without being the same slice, of the same shape", out.Name, other.Name)
			default:
				b.InPlace = true
			}
		}
	}
	return nil
}

// Index returns where an array of the given shape has its value for a row and a column.
func (b *Binding) Index(s Shape, row, column int) int {
	switch s {
	case PerElement:
		return row*b.Columns + column
	case PerColumn:
		return column
	case PerRow:
		return row
	}
	return 0
}
