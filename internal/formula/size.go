package formula

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

// A size is the rows and columns of a run, either of which may be unknown.
type size struct{ rows, columns int }

const unknown = -1

// mostElements bounds a run that has no array to do so. Every count of its elements, or of their bytes, fits an int64.
const mostElements = 1 << 46

// measure finds the rows and columns, and checks every argument against them.
func (b *Binding) measure() error {
	s, dense, err := b.size()
	if err != nil {
		return err
	}
	if high, low := bits.Mul64(uint64(s.rows), uint64(s.columns)); high != 0 || low > mostElements {
		return fmt.Errorf("%d rows of %d are more than 2**46 elements", s.rows, s.columns)
	}
	for i := range b.Program.Ports {
		if err := b.checkLength(i, s, dense); err != nil {
			return err
		}
		a := &b.Arrays[i]
		if a.Stride = a.statedStride; a.Stride == s.columns || s.rows <= 1 {
			a.Stride = 0
		}
	}
	b.setSize(s)
	return nil
}

// size returns what was stated, and for the rest what the arrays imply.
// It also returns the first port that has a value for each element and no stride, if there is one.
func (b *Binding) size() (s size, dense int, err error) {
	s, index, ports := b.stated, &b.Program.index, b.Program.Ports
	dense, matrix := b.firstOfElements(false), b.firstOfElements(true)
	if s.columns == unknown && index.firstOfColumns >= 0 {
		s.columns = b.Arrays[index.firstOfColumns].Len
	}

	switch {
	case s.rows != unknown:
	case dense >= 0 && s.columns > 0:
		n := b.Arrays[dense].Len
		if s.rows = n / s.columns; n%s.columns != 0 {
			return s, dense, fmt.Errorf("%s has %d elements, which is no whole number of rows of %d", ports[dense].Name, n, s.columns)
		}
	case index.firstOfRows >= 0:
		s.rows = b.Arrays[index.firstOfRows].Len
	case matrix >= 0 && s.columns > 0:
		if s.rows, err = b.rowsOfMatrices(matrix, s.columns); err != nil {
			return s, dense, err
		}
	default:
		s.rows = 1
	}

	switch {
	case s.columns != unknown:
	case dense >= 0:
		n := b.Arrays[dense].Len
		if s.columns = n / max(s.rows, 1); s.rows*s.columns != n {
			return s, dense, fmt.Errorf("%s has %d elements, which do not make %d equal rows", ports[dense].Name, n, s.rows)
		}
	case matrix >= 0 || b.Program.hasColumns:
		return s, dense, errors.New("no array shows the length of a row, so it must be given with RowLength")
	default:
		s.columns = 1
	}
	return s, dense, nil
}

// firstOfElements returns the first array with a value for each element that is a matrix, or that is none, or else -1.
func (b *Binding) firstOfElements(matrix bool) int {
	for _, port := range b.Program.index.ofElements {
		if isMatrix := b.Arrays[port].statedStride != 0; isMatrix == matrix {
			return port
		}
	}
	return -1
}

// rowsOfMatrices returns how many rows they hold, in a run where nothing else tells that.
func (b *Binding) rowsOfMatrices(first, columns int) (int, error) {
	ports, rows := b.Program.Ports, b.Arrays[first].rowsHeld(columns)
	for _, port := range b.Program.index.ofElements {
		if held := b.Arrays[port].rowsHeld(columns); held != rows {
			return 0, fmt.Errorf("lengths differ: %s has %d rows and %s has %d", ports[first].Name, rows, ports[port].Name, held)
		}
	}
	if n := b.Arrays[first].Len; rows == 0 && n > 0 {
		return 0, fmt.Errorf("%s has %d elements, which is less than a row of %d", ports[first].Name, n, columns)
	}
	return rows, nil
}

// rowsHeld returns the whole rows in a matrix. The last needs no room after it.
func (a *Array) rowsHeld(columns int) int {
	if a.Len < columns {
		return 0
	}
	return (a.Len-columns)/a.statedStride + 1
}

func (b *Binding) checkLength(port int, s size, dense int) error {
	p, a := &b.Program.Ports[port], &b.Arrays[port]
	switch elements := int64(s.rows) * int64(s.columns); {
	case p.Implied():
		greatest := [...]int64{Uniform: int64(s.columns), PerRow: int64(s.rows) - 1, PerColumn: int64(s.columns) - 1, PerElement: elements - 1}[p.Shape]
		if greatest > p.Most {
			return fmt.Errorf("%s would reach %d, but that type counts exactly only to %d", p.Name, greatest, p.Most)
		}
	case a.statedStride != 0 && a.statedStride < s.columns:
		return fmt.Errorf("%s has a stride of %d, which is less than a row of %d", p.Name, a.statedStride, s.columns)
	case a.statedStride != 0:
		if s.columns > 0 && a.rowsHeld(s.columns) < s.rows {
			return fmt.Errorf("%s has %d elements, too few for %d rows of %d with a stride of %d", p.Name, a.Len, s.rows, s.columns, a.statedStride)
		}
	case p.Shape == PerElement && a.Len != b.Arrays[dense].Len:
		return fmt.Errorf("lengths differ: %s has %d elements and %s has %d", b.Program.Ports[dense].Name, b.Arrays[dense].Len, p.Name, a.Len)
	case p.Shape == PerElement && int64(a.Len) != elements:
		return fmt.Errorf("%s has %d elements, but needs %d rows of %d", p.Name, a.Len, s.rows, s.columns)
	case p.Shape == PerRow && a.Len != s.rows:
		return fmt.Errorf("%s has %d elements, but needs one for each row, of which there are %d", p.Name, a.Len, s.rows)
	case p.Shape == PerColumn && a.Len != s.columns:
		return fmt.Errorf("%s has %d elements, but needs one for each column, of which there are %d", p.Name, a.Len, s.columns)
	case p.Shape == Uniform && p.Output && a.Len != 1:
		return fmt.Errorf("%s has %d elements, but needs one for the whole run", p.Name, a.Len)
	}
	return nil
}

// setSize gives the memory the simplest size that has the same results.
func (b *Binding) setSize(s size) {
	for _, port := range b.Program.index.rowLengths {
		cell := CellOfBits(b.Program.Ports[port].Elem, uint64(s.columns))
		b.Cells[port], b.UniformsKnown = cell, b.UniformsKnown && b.Cells[port] == cell
	}
	b.Rows, b.Columns = s.rows, s.columns
	b.Strided = slices.ContainsFunc(b.Program.index.ofElements, func(port int) bool { return b.Arrays[port].Stride != 0 })
	switch {
	case !b.Program.hasColumns:
		b.Columns = 1
	case b.Program.Flat && !b.Strided:
		b.Rows, b.Columns = 1, s.rows*s.columns
	}
}
