package formula

import (
	"errors"
	"fmt"
	"slices"
)

// A Binding is the checked arguments of a program. It can be bound again and again, and then allocates nothing.
// Its Arrays are those of the declared ports. Its Cells have room for what [Program.Uniforms] computes.
type Binding struct {
	Program *Program
	Memory
	Cores int // zero if there is no limit
	// A runner sets these once it has computed the uniform values, and has noted where the arrays are. A change clears them.
	UniformsKnown, ArraysKnown bool

	stated   size   // as it was given
	onDevice int    // how many of the arrays
	given    []bool // by port, in the latest list of arguments
	outputs  []int  // those that have elements, by address

	// A loop often gives the same arrays again, and most of its scalars. Then these spare it the checks.
	checked     bool
	checkedSize size
	portAt      [32]uint16 // by position among the arguments
	numbers     []Number   // by port: what each parameter was last given
}

// NewBinding returns a binding that has no arguments yet.
func NewBinding(p *Program) Binding {
	b := Binding{Program: p, given: make([]bool, len(p.Ports)), numbers: make([]Number, len(p.Ports))}
	b.Arrays, b.Cells = make([]Array, len(p.Ports)), make([]Cell, len(p.Body.Ports))
	for i, port := range p.Ports {
		b.Arrays[i].Size = port.Elem.Size()
	}
	for i := range b.portAt {
		b.portAt[i] = uint16(p.index.outputs[0]) // any port that has a name of the user's
	}
	return b
}

// Bind takes all the arguments of a run, or returns the first fault in them.
func (b *Binding) Bind(args []Arg) error {
	b.Cores, b.stated = 0, size{unknown, unknown}
	if err := b.take(args); err != nil {
		return err
	}
	for i, given := range b.given {
		if !given && !b.Program.Ports[i].Implied() {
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
			err = b.takeNamed(a, i, 0)
		case hostMatrix, deviceMatrix:
			array, stride := a.withoutStride()
			err = b.takeNamed(&array, i, stride)
		case badStride:
			err = fmt.Errorf("%s has a stride of %d, which must be from 1 to %d", a.name(), int(a.value), mostStride)
		case rowCount:
			if b.stated.rows = int(a.value); b.stated.rows < 0 {
				err = fmt.Errorf("the number of rows is %d, but must not be negative", b.stated.rows)
			}
		case rowLength:
			err = takeSetting(&b.stated.columns, a, "row length")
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

// takeNamed accepts a scalar, a slice, or with a stride a matrix. Most callers keep to one order,
// so the port that was last at its position is tried first.
func (b *Binding) takeNamed(a *Arg, position, stride int) error {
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
	case a.role == scalar && p.IsArray():
		return fmt.Errorf("%s needs a slice, but is given a scalar", p.Name)
	case a.role == scalar:
		return b.takeNumber(a.number(), port)
	case !p.IsArray():
		return fmt.Errorf("%s is a parameter, but is given a slice", p.Name)
	case a.typ != index.types[port]:
		return fmt.Errorf("%s is %s in the formula, but is given as %s", p.Name, p.Elem, a.typ)
	case stride != 0 && p.Shape != PerElement:
		return fmt.Errorf("%s is given as a matrix, but does not have a value for each element", p.Name)
	}

	array := &b.Arrays[port]
	if a.role == hostSlice && array.Buffer == nil && array.Base == a.pointer && array.Len == int(a.value) && array.statedStride == stride {
		return nil
	}
	b.checked, b.ArraysKnown = false, false
	array.Base, array.Len, array.statedStride = a.pointer, int(a.value), stride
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
	cell, err := n.InCell(p.Elem)
	if err != nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	b.numbers[port], b.Cells[port], b.UniformsKnown = n, cell, false
	return nil
}

func (b *Binding) check() error {
	if b.checked && b.stated == b.checkedSize {
		return nil
	}
	err := b.measure()
	if err == nil {
		err = b.checkOverlap()
	}
	b.checked, b.checkedSize = err == nil, b.stated
	return err
}
