// Package golang writes kernels in plain Go, for machines that have no assembly. The
// code calls a few helpers of package portable, such as choose and fma32, and names its tables.
package golang

import (
	"fmt"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
)

// Scalar returns a Go function that computes the kernel for one element.
// That of a fold takes slices of the elements to combine.
func Scalar(k *ir.Kernel) string {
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
	statements, results := Body(k)
	return fmt.Sprintf("func %s(%s) (%s) {\n%sreturn %s\n}\n",
		k.Name, strings.Join(inputs, ", "), strings.Join(outputs, ", "), statements, strings.Join(results, ", "))
}

// Body returns the statements of [Scalar], and an expression for each output.
func Body(k *ir.Kernel) (statements string, results []string) {
	k = k.Rewrite("lower-for-go", func(n *ir.Node) *ir.Node {
		if hasTemplate(n) {
			return nil
		}
		return ir.Expand(n)
	})
	w := &writer{kernel: k, users: k.Graph.Users(k.Live()), names: map[*ir.Node]string{}}
	k.Walk(w)
	for _, p := range k.Outputs() {
		results = append(results, element(p.Elem, w.stored[:p.Elem.Parts()]))
		w.stored = w.stored[p.Elem.Parts():]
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
