package formula

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
)

// A Binding is the checked arguments of a program. It can be bound again and again, and then allocates nothing.
// Its Arrays are those of the declared ports. Its Cells have room for what [Program.Uniforms] computes.
type Binding struct {
	Program *Program
	Memory
	Cores int // zero if there is no limit
	// A runner sets these once it has computed the uniform values, and has noted where the arrays are. A change clears them.
	UniformsKnown, ArraysKnown bool

	rowLength int    // as it was given, or zero
	onDevice  int    // how many of the arrays
	given     []bool // by port, in the latest list of arguments
	outputs   []int  // those that have elements, by address

	// A loop often gives the same arrays again, and most of its scalars. Then these spare it the checks.
	checked          bool
	checkedRowLength int
	portAt           [32]uint16 // by position among the arguments
	numbers          []Number   // by port: what each parameter was last given
}

// NewBinding returns a binding that has no arguments yet.
func NewBinding(p *Program) Binding {
	b := Binding{Program: p, given: make([]bool, len(p.Ports)), numbers: make([]Number, len(p.Ports))}
	b.Arrays, b.Cells = make([]Array, len(p.Ports)), make([]Cell, len(p.Body.Ports))
	for i, port := range p.Ports {
		b.Arrays[i].Size = port.Elem.Size()
	}
	return b
}

// Bind takes all the arguments of a run, or returns the first fault in them.
func (b *Binding) Bind(args []Arg) error {
	b.Cores, b.rowLength = 0, 0
	if err := b.take(args); err != nil {
		return err
	}
	for i, given := range b.given {
		if !given {
			return fmt.Errorf("%s is not given", b.Program.Ports[i].Name)
		}
	}
	return b.check()
}

// Set replaces some arguments. After a fault, the binding must be bound again, or overwritten by [Binding.CopyFrom].
func (b *Binding) Set(args []Arg) error {
	if err := b.take(args); err != nil {
		return err
	}
	return b.check()
}

// CopyFrom gives b the arguments of another binding, and keeps b's own room for them.
func (b *Binding) CopyFrom(other *Binding) {
	arrays, cells, given, numbers, outputs := b.Arrays, b.Cells, b.given, b.numbers, b.outputs
	*b = *other
	b.Arrays, b.Cells = append(arrays[:0], other.Arrays...), append(cells[:0], other.Cells...)
	b.given, b.numbers, b.outputs = append(given[:0], other.given...), append(numbers[:0], other.numbers...), outputs
}

// OnDevice reports whether any array is in the memory of a GPU.
func (b *Binding) OnDevice() bool { return b.onDevice > 0 }

// CheckOnHost returns an error that names an array in the memory of a GPU, if there is one.
func (b *Binding) CheckOnHost() error {
	if !b.OnDevice() {
		return nil
	}
	return b.errOnDevice()
}

func (b *Binding) errOnDevice() error {
	port := slices.IndexFunc(b.Arrays, func(a Array) bool { return a.Buffer != nil })
	return fmt.Errorf("%s is in the memory of a GPU", b.Program.Ports[port].Name)
}

func (b *Binding) take(args []Arg) (err error) {
	clear(b.given)
	for i := 0; i < len(args) && err == nil; i++ {
		switch a := &args[i]; a.role {
		case hostSlice, deviceSlice, scalar:
			err = b.takeNamed(a, i)
		case rowLength:
			err = takeSetting(&b.rowLength, a, "row length")
		case cores:
			err = takeSetting(&b.Cores, a, "number of cores")
		default:
			err = errors.New("an argument is the zero Arg")
		}
	}
	return err
}

func takeSetting(setting *int, a *Arg, what string) error {
	if *setting = int(a.value); *setting <= 0 {
		return fmt.Errorf("the %s is %d, but must be positive", what, *setting)
	}
	return nil
}

// takeNamed accepts a slice or a scalar. Most callers keep to one order, so the port that was last at its position is tried first.
func (b *Binding) takeNamed(a *Arg, position int) error {
	name, ports, index := a.name(), b.Program.Ports, &b.Program.index
	guess := &b.portAt[position%len(b.portAt)]
	port := int(*guess)
	if ports[port].Name != name {
		var known bool
		if port, known = index.byName[name]; !known {
			return fmt.Errorf("the formula has nothing named %q", name)
		}
		*guess = uint16(port)
	}
	p := &ports[port]
	if b.given[port] {
		return fmt.Errorf("%s is given twice", p.Name)
	}
	b.given[port] = true

	switch {
	case a.role == scalar && p.Shape != Uniform:
		return fmt.Errorf("%s needs a slice, but is given a scalar", p.Name)
	case a.role == scalar:
		return b.takeNumber(Number{a.typ, a.value}, port)
	case p.Shape == Uniform:
		return fmt.Errorf("%s is a parameter, but is given a slice", p.Name)
	case a.typ != index.types[port]:
		return fmt.Errorf("%s is %s in the formula, but is given as %s", p.Name, p.Elem, a.typ)
	}

	array := &b.Arrays[port]
	if a.role == hostSlice && array.Buffer == nil && array.Base == a.pointer && array.Len == int(a.value) {
		return nil
	}
	b.checked, b.ArraysKnown = false, false
	array.Base, array.Len = a.pointer, int(a.value)
	if array.Buffer != nil {
		array.Offset, array.Buffer = 0, nil
		b.onDevice--
	}
	if a.role == deviceSlice {
		s := (*DeviceSlice)(a.pointer)
		if s.Err != nil {
			return fmt.Errorf("%s: %w", p.Name, s.Err)
		}
		array.Base, array.Offset, array.Buffer = nil, s.Address, s.Buffer
		b.onDevice++
	}
	return nil
}

func (b *Binding) takeNumber(n Number, port int) error {
	if n == b.numbers[port] {
		return nil
	}
	p := &b.Program.Ports[port]
	bits, err := n.As(p.Elem)
	if err != nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	b.numbers[port], b.Cells[port], b.UniformsKnown = n, CellOfBits(p.Elem, bits), false
	return nil
}

func (b *Binding) check() error {
	if b.checked && b.rowLength == b.checkedRowLength {
		return nil
	}
	err := b.measure()
	if err == nil {
		err = b.checkOverlap()
	}
	b.checked, b.checkedRowLength = err == nil, b.rowLength
	return err
}

// measure finds the rows and columns, and checks every length against them.
func (b *Binding) measure() error {
	ports, first := b.Program.Ports, b.Program.index.measured
	n := b.Arrays[first].Len
	switch {
	case b.rowLength == 0:
		b.Rows, b.Columns = 1, n
	case n%b.rowLength != 0:
		return fmt.Errorf("%s has %d elements, which is no whole number of rows of %d", ports[first].Name, n, b.rowLength)
	default:
		b.Rows, b.Columns = n/b.rowLength, b.rowLength
	}
	for i := range ports {
		switch p, length := &ports[i], b.Arrays[i].Len; {
		case p.Shape == PerElement && length != n:
			return fmt.Errorf("lengths differ: %s has %d elements and %s has %d", ports[first].Name, n, p.Name, length)
		case p.Shape == PerRow && length != b.Rows:
			return fmt.Errorf("%s has %d elements, but needs one for each row, of which there are %d", p.Name, length, b.Rows)
		case p.Shape == PerColumn && length != b.Columns:
			return fmt.Errorf("%s has %d elements, but needs one for each column, of which there are %d", p.Name, length, b.Columns)
		}
	}
	if b.Program.Flat {
		b.Rows, b.Columns = 1, n
	}
	return nil
}

func (a *Array) start() uintptr { return uintptr(a.Base) + a.Offset }

func (a *Array) end() uintptr { return a.start() + uintptr(a.Len*a.Size) }

// checkOverlap lets an output share memory only with inputs that are the very same array.
// With the outputs in order, each need be compared only with the next, and each input with one of them.
func (b *Binding) checkOverlap() error {
	ports, arrays := b.Program.Ports, b.Arrays
	outputs := b.Program.index.outputs
	if len(outputs) > 1 {
		b.outputs = slices.DeleteFunc(append(b.outputs[:0], outputs...), func(port int) bool { return arrays[port].Len == 0 })
		outputs = b.outputs
		slices.SortFunc(outputs, func(i, j int) int { return cmp.Compare(arrays[i].start(), arrays[j].start()) })
	}
	for i := 1; i < len(outputs); i++ {
		if one, next := outputs[i-1], outputs[i]; arrays[one].end() > arrays[next].start() {
			return fmt.Errorf("the outputs %s and %s overlap", ports[min(one, next)].Name, ports[max(one, next)].Name)
		}
	}

	b.InPlace = false
	for _, input := range b.Program.index.inputs {
		in := &arrays[input]
		start := in.start()
		nearest := sort.Search(len(outputs), func(i int) bool { return arrays[outputs[i]].end() > start })
		if nearest == len(outputs) {
			continue
		}
		switch output := outputs[nearest]; {
		case in.Len == 0 || arrays[output].Len == 0 || arrays[output].start() >= in.end():
		case arrays[output].Span != in.Span || ports[output].Shape != ports[input].Shape:
			return fmt.Errorf("%s overlaps %s without being the same slice, of the same shape", ports[output].Name, ports[input].Name)
		default:
			b.InPlace = true
		}
	}
	return nil
}
