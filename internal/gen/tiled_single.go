package main

import (
	"fmt"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// Chain returns the statements of package generic that take one element through the steps of a tiled
// instance, each by its own function. It returns none if a table would be faster.
func (f function) Chain(in *defs.Instance) string {
	served := serving(in)
	if isTabulated(served) {
		return ""
	}
	if f.VectorForm != nil && served.Widening == nil {
		// One element needs no tile of the scalar.
		whole := f.VectorForm.Instance(in.Variant)
		return fmt.Sprintf("return operand.Cast[T](%s(%s))", scalarFunc(whole), list(in.Inputs(), "operand.Cast[$elem]($name)"))
	}
	w := newStepWriter(served)
	var value func(n *formula.Node) string
	value = func(n *formula.Node) string {
		if n.Kind == formula.Read {
			return fmt.Sprintf("operand.Cast[%s](%s)", n.Elem, w.Ports[n.Port].Name)
		}
		if double := narrowedFrom(n); double != nil {
			return fmt.Sprintf("num.New%s(%s)", strings.TrimPrefix(string(n.Elem), "num."), value(double))
		}
		if w.values[n] == "" {
			call := callOf(n)
			var args, names []string
			for _, a := range call.Args {
				args = append(args, value(a))
			}
			expression := fmt.Sprintf("%s(%s)", scalarFunc(call.Instance), strings.Join(args, ", "))
			if len(w.Results(call)) == 1 {
				return expression
			}
			for _, result := range w.Results(call) {
				w.values[result] = variableOf(result)
				names = append(names, w.values[result])
			}
			w.line("%s := %s", strings.Join(names, ", "), expression)
		}
		return w.values[n]
	}
	var results []string
	for i, p := range f.Public(in.Outputs()) {
		results = append(results, fmt.Sprintf("operand.Cast[%s](%s)", p.Decl, value(w.Outputs[i].Node)))
	}
	return w.code.String() + "return " + strings.Join(results, ", ")
}

// narrowedFrom returns the float64 that n rounds to the nearest value of a type of package num, or nil. That takes one step there.
func narrowedFrom(n *formula.Node) *formula.Node {
	is := func(n *formula.Node, f *defs.Function) bool {
		return n.Kind == formula.Apply && n.Instance.Function == f
	}
	if !is(n, defs.Catalog{}.Convert()) || !n.Elem.Encoded() || n.Instance.Mode != num.ToNearestEven {
		return nil
	}
	if odd := n.Args[0]; is(odd, defs.Catalog{}.ConvertToOdd()) && odd.Args[0].Elem == ir.Float64 {
		return odd.Args[0]
	}
	return nil
}
