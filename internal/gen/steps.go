package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// A stepWriter turns the graph of a composite function into Go statements. It can compute a node for a
// whole tile, by a kernel on slices, or for a single element, by a function of package portable.
type stepWriter struct {
	*formula.Composite
	inputs  []ir.Param
	code    strings.Builder
	tiles   map[*formula.Node]string // pointers to the tiles that have been computed
	outputs map[*formula.Node]string // the arguments that receive nodes in place of scratch tiles
	scratch []ir.Param               // the tiles that the statements need
	values  map[*formula.Node]string // the variables that hold single values
}

func newStepWriter(in *defs.Instance) *stepWriter {
	return &stepWriter{
		Composite: formula.CompositeOf(in),
		inputs:    in.Inputs(),
		tiles:     map[*formula.Node]string{},
		outputs:   map[*formula.Node]string{},
		values:    map[*formula.Node]string{},
	}
}

func (w *stepWriter) line(format string, args ...any) { fmt.Fprintf(&w.code, format+"\n", args...) }

// usual returns the node that gives output i wherever there is no doubt.
func usual(c *formula.Composite, i int) *formula.Node {
	if c.Shortcuts != nil {
		return c.Shortcuts[i].Value
	}
	return c.Outputs[i].Node
}

// tile writes what computes count elements of n, and returns the pointer to them.
func (w *stepWriter) tile(n *formula.Node) string {
	if n.Kind == formula.Read {
		return w.Ports[n.Port].Name
	}
	if w.tiles[n] == "" {
		call := callOf(n)
		in := call.Instance
		if w.Reduces() { // any other composite may be the very scalar form that this would call
			in = call.OnCPU()
		}
		var inputs, outputs []string
		for i, a := range call.Args {
			if in.Inputs()[i].Scalar {
				inputs = append(inputs, w.value(a))
			} else {
				inputs = append(inputs, w.tile(a))
			}
		}
		for _, result := range w.Results(call) {
			w.tiles[result] = w.room(result)
			outputs = append(outputs, w.tiles[result])
		}
		w.line("%s(%s, count)", strings.TrimPrefix(sliceFunc(in), "tiled."), strings.Join(slices.Concat(outputs, inputs), ", "))
	}
	return w.tiles[n]
}

// room returns the pointer to where the tile of n goes.
func (w *stepWriter) room(n *formula.Node) string {
	if name := w.outputs[n]; name != "" {
		return name
	}
	// Working in place keeps fewer tiles in the cache.
	if n.Kind == formula.Apply {
		if x := n.Args[0]; w.tiles[x] != "" && x.Elem == n.Elem && w.uses(x) == 1 {
			return w.tiles[x]
		}
	}
	name := fmt.Sprint("t", len(w.scratch))
	w.scratch = append(w.scratch, ir.Param{Name: name, Elem: n.Elem})
	return name
}

// uses returns how many steps need n.
func (w *stepWriter) uses(n *formula.Node) (count int) {
	for _, user := range w.Nodes {
		if slices.Contains(user.Args, n) {
			count++
		}
	}
	return count
}

// value returns the expression for one value of n. Of a tile that has been computed, it is element j.
func (w *stepWriter) value(n *formula.Node) string {
	switch {
	case w.values[n] != "":
		return w.values[n]
	case w.tiles[n] != "":
		return "*operand.At(" + w.tiles[n] + ", j)"
	case n.Kind == formula.Read && w.Ports[n.Port].RowLength:
		return "int64(len(x))"
	case n.Kind == formula.Read:
		return w.Ports[n.Port].Name
	case n.Kind == formula.Constant:
		return fmt.Sprintf("math.Float%dfrombits(%#x)", n.Elem.Width(), n.Bits)
	}
	call := callOf(n)
	var args []string
	for _, a := range call.Args {
		args = append(args, w.value(a))
	}
	function := scalarFunc(call.Instance)
	if n.Shape == formula.PerElement { // an element in doubt, which is too seldom to link more code for
		function = "portable." + serving(call.Instance).Name
	}
	expression := fmt.Sprintf("%s(%s)", function, strings.Join(args, ", "))
	results := w.Results(call)
	if len(results) == 1 && (n.Shape == formula.PerElement || !w.isShared(n)) {
		return expression
	}
	names := slices.Repeat([]string{"_"}, len(results))
	names[slices.Index(results, n)] = variableOf(n)
	w.line("%s := %s", strings.Join(names, ", "), expression)
	if n.Shape != formula.PerElement {
		w.values[n] = variableOf(n)
	}
	return variableOf(n)
}

// isShared reports whether a single value needs a variable: several steps use it, or every element of a tile does.
func (w *stepWriter) isShared(n *formula.Node) bool {
	return w.uses(n) > 1 || slices.ContainsFunc(w.Nodes, func(user *formula.Node) bool {
		return user.Shape == formula.PerElement && slices.Contains(user.Args, n)
	})
}

// callOf returns the node that applies the function of which n is a result.
func callOf(n *formula.Node) *formula.Node {
	if n.Kind == formula.Further {
		return n.Args[0]
	}
	return n
}

func variableOf(n *formula.Node) string { return fmt.Sprint("v", n.ID) }
