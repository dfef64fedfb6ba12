package expr

import (
	"reflect"

	"github.com/devmath-go/devmath/internal/formula"
)

// A Port is an input, a parameter, a table or an output of a program.
type Port struct {
	Name   string
	Type   reflect.Type // of an element; any type that is defined from it will do too
	Shape  Shape
	Output bool
}

// A Shape says how many values a port has.
type Shape string

// The shapes.
const (
	PerRun     Shape = "per run" // a parameter, which [Scalar] gives, or an output slice of one element
	PerRow     Shape = "per row"
	PerColumn  Shape = "per column"
	PerElement Shape = "per element"
	AnyLength  Shape = "any length" // a [Table]
)

var shapes = [...]Shape{formula.Uniform: PerRun, formula.PerRow: PerRow, formula.PerColumn: PerColumn, formula.PerElement: PerElement, formula.Table: AnyLength}

// Ports returns what a run must be given, in the order in which the formula declared it.
func (p *Program) Ports() (ports []Port) {
	if p.orNil() == nil {
		return nil
	}
	for _, port := range p.compiled.Formula.Ports {
		if !port.Implied() {
			ports = append(ports, Port{port.Name, formula.GoType(port.Elem), shapes[port.Shape], port.Output})
		}
	}
	return ports
}
