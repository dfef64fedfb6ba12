// Package golang writes kernels in plain Go, for machines that have no assembly. The
// code calls a few helpers of package portable, such as Choose and FMA32, and names its tables.
package golang

import (
	"fmt"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/decide"
	"github.com/devmath-go/devmath/internal/ir"
)

// Scalar returns a Go function that computes the kernel for one element.
// That of a fold takes slices of the elements to combine.
func Scalar(k *ir.Kernel) string { return function(k.Name, k, nil) }

// Branching is [Scalar] for speed on any input. It has a function for each of the [decide.Paths] of single,
// which is a kernel with the same results, and one for the whole of k if an input may need that.
func Branching(k, single *ir.Kernel) string {
	paths := decide.Paths(single)
	if paths == nil {
		return Scalar(k)
	}
	nameOf := func(path int) string {
		private := strings.ToLower(k.Name[:1]) + k.Name[1:]
		switch path {
		case 0:
			return k.Name
		case decide.Whole:
			return private + "Whole"
		}
		return fmt.Sprint(private, "Path", path)
	}
	var functions []string
	for i, path := range paths {
		var onward []string
		for _, next := range path.Onward {
			onward = append(onward, nameOf(next))
		}
		functions = append(functions, function(nameOf(i), path.Kernel, onward))
	}
	if slices.ContainsFunc(paths, func(p decide.Path) bool { return slices.Contains(p.Onward, decide.Whole) }) {
		functions = append(functions, function(nameOf(decide.Whole), k, nil))
	}
	return strings.Join(functions, "\n")
}

// function writes a kernel whose exits hand its arguments on to the given functions.
func function(name string, k *ir.Kernel, onward []string) string {
	var inputs, outputs []string
	for _, p := range k.Inputs() {
		if k.Lines > 0 && !p.Scalar {
			inputs = append(inputs, p.Name+" []"+string(p.Elem))
		} else {
			inputs = append(inputs, p.Name+" "+string(p.Elem))
		}
	}
	for _, p := range k.Outputs() {
		outputs = append(outputs, string(p.Elem))
	}
	statements, results := body(k, onward)
	return fmt.Sprintf("func %s(%s) (%s) {\n%sreturn %s\n}\n",
		name, strings.Join(inputs, ", "), strings.Join(outputs, ", "), statements, strings.Join(results, ", "))
}

// Body returns the statements of [Scalar], and an expression for each output.
func Body(k *ir.Kernel) (statements string, results []string) { return body(k, nil) }

func body(k *ir.Kernel, onward []string) (statements string, results []string) {
	k = k.Rewrite("lower-for-go", func(n *ir.Node) *ir.Node {
		if hasTemplate(n) {
			return nil
		}
		return ir.Expand(n)
	})
	w := &writer{kernel: k, onward: onward, users: k.Graph.Users(k.Live()), names: map[*ir.Node]string{}}
	k.Walk(w)
	stores := k.Stores
	for _, p := range k.Outputs() {
		var parts []string
		for _, store := range stores[:p.Elem.Parts()] {
			parts = append(parts, w.stored(store))
		}
		results, stores = append(results, element(p.Elem, parts)), stores[len(parts):]
	}
	return w.code.String(), results
}

// element returns the expression for an element, from those for its parts.
func element(e ir.Elem, parts []string) string {
	switch {
	case e == ir.Bool:
		return parts[0] + " != 0"
	case len(parts) == 2:
		return "complex(" + parts[0] + ", " + parts[1] + ")"
	case e.Encoded():
		return fmt.Sprintf("%sFromBits(uint%d(%s))", e, 8*e.Size(), parts[0])
	case e.Kind() == ir.KindInt:
		return string(e) + "(" + parts[0] + ")"
	}
	return parts[0]
}
