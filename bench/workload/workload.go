// Package workload holds the formulas that the benchmark times.
//
// Each is written twice. One is the plain Go loop that a user would write. The other is a few lines of text,
// from which come the program of package expr, the chain of vecmath calls, and the source of every peer:
//
//	x := input(-5, 5)        // a value for each element, drawn from this range
//	w := column(0.5, 1.5)    // a value for each column
//	eps := parameter(1e-5)   // a parameter to expr, and a constant to the peers
//	square := mean(x * x)    // := names a value
//	y = x * w / (square+eps) // = writes an output, in place if the name is that of an input
package workload

import (
	"fmt"
	"slices"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
)

// A Workload is a formula with its type, its row length and typical inputs.
type Workload struct {
	Name     string
	Elem     ir.Elem  // of all arrays; the steps of a BFloat16 formula are float32
	Columns  int      // the length of a row, or 0 if all elements are one row
	Maskable bool     // -Inf is an everyday input, as in attention
	Arrays   []*Array // the inputs as declared, then the other outputs
	Steps    []*Step  // each after its operands

	text string
	loop func(*Data) func()
}

// A Shape says what a value varies with.
type Shape int

// The shapes, in an order in which a step has the greatest of its operands' shapes.
const (
	Uniform Shape = iota
	PerRow
	PerElement
)

// An Array is an input, an output, or both.
type Array struct {
	Name        string
	Input       bool
	Lo, Hi      float64 // the range of an input
	Row, Column bool    // it has a value for each row or each column, and not for each element
	Result      *Step   // what is written to it, or nil
}

// A Step is one operation of a formula.
type Step struct {
	Name     string // of the variable that holds it
	Op       string // one of the constants below, or a key of operations
	Operands []*Step
	Shape    Shape
	Array    *Array  // that a Load reads
	Value    float64 // of a Constant or a Parameter
	Label    string  // the name of a Parameter
}

// The steps that have no operands.
const (
	Load      = "load"
	Constant  = "constant"
	Parameter = "parameter"
)

// All returns every workload.
func All() []*Workload { return slices.Concat(elementwise(), reducing()) }

// define returns a workload whose plain loop gets the arrays in the order of [Workload.Arrays].
func define[T any](name string, elem ir.Elem, text string, loop func(a [][]T, columns int)) *Workload {
	w := &Workload{Name: name, Elem: elem, text: text}
	w.loop = func(d *Data) func() {
		var arrays [][]T
		for _, s := range d.Slices {
			arrays = append(arrays, suite.View[T](s))
		}
		return func() { loop(arrays, d.Columns) }
	}
	return w.OnRows(0)
}

// OnRows returns the same formula on rows of another length.
func (w *Workload) OnRows(columns int) *Workload {
	other := *w
	other.Columns = columns
	other.Arrays, other.Steps = parse(w.text, columns)
	return &other
}

// Title returns the name, with the row length if there is one.
func (w *Workload) Title() string {
	if w.Columns == 0 {
		return w.Name
	}
	return fmt.Sprintf("%s/%d", w.Name, w.Columns)
}

// Reduces reports whether the formula has a reduction.
func (w *Workload) Reduces() bool { return slices.ContainsFunc(w.Steps, (*Step).Reduces) }

// Fit returns the most elements, up to n, that make whole rows.
func (w *Workload) Fit(n int) int { return n - n%max(w.Columns, 1) }

// Length returns how many values an array has in a run on n elements.
func (w *Workload) Length(a *Array, n int) int {
	switch {
	case a.Column:
		return w.Columns
	case a.Row && w.Columns == 0:
		return 1
	case a.Row:
		return n / w.Columns
	}
	return n
}

// Traffic returns how many bytes a run on n elements reads and writes.
func (w *Workload) Traffic(n int) (bytes int) {
	for _, a := range w.Arrays {
		size := w.Length(a, n) * w.Elem.Size()
		if a.Input {
			bytes += size
		}
		if a.Result != nil {
			bytes += size
		}
	}
	return bytes
}
