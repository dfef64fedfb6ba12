package golang

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
)

// A writer is the [ir.Walker] that writes the statements of a function.
type writer struct {
	kernel *ir.Kernel
	onward []string // the function that each exit leads to
	users  []int    // by ID
	code   strings.Builder
	names  map[*ir.Node]string
}

func typeName(t ir.Type) string {
	if t.Kind == ir.KindFloat {
		return fmt.Sprint("float", t.Width)
	}
	return fmt.Sprint("uint", t.Width)
}

func notFinite(n *ir.Node) bool {
	return n.Op == ir.OpConst && n.Kind == ir.KindFloat && !(math.Abs(n.Width.Value(n.Bits)) < ir.Inf)
}

// value returns a variable's name or an untyped constant.
func (w *writer) value(n *ir.Node) string {
	switch {
	case n.Op != ir.OpConst:
		if w.names[n] == "" {
			w.names[n] = fmt.Sprint("v", len(w.names))
		}
		return w.names[n]
	case notFinite(n) || n.Kind == ir.KindFloat && n.Bits == n.Width.SignBit():
		// Go has no constants for these, nor for a negative zero.
		return fmt.Sprintf("math.Float%dfrombits(%#x)", n.Width, n.Bits)
	}
	return n.String()
}

func (w *writer) typed(n *ir.Node) string {
	if n.Op == ir.OpConst {
		return typeName(n.Type) + "(" + w.value(n) + ")"
	}
	return w.value(n)
}

func (w *writer) signed(n *ir.Node) string {
	if n.Op == ir.OpConst {
		return strconv.FormatInt(n.Width.Signed(n.Bits), 10)
	}
	return fmt.Sprintf("int%d(%s)", n.Width, w.value(n))
}

func (w *writer) line(text string) { w.code.WriteString(text + "\n") }

// stored returns the value of a store.
func (w *writer) stored(store *ir.Node) string {
	value := store.Args[0]
	if value.Op == ir.OpConst && value.Kind == ir.KindInt {
		// Go converts only a variable to a type that cannot hold its value.
		w.line(w.value(store) + " := " + w.typed(value))
		return w.value(store)
	}
	return w.typed(value)
}

func (w *writer) Compute(n *ir.Node) {
	switch {
	case n.Op == ir.OpStore: // it becomes a result
	case n.Op == ir.OpExit:
		var arguments []string
		for _, p := range w.kernel.Inputs() {
			arguments = append(arguments, p.Name)
		}
		next := w.onward[slices.Index(w.kernel.Exits, n)]
		w.If(n.Args[0], func() { w.line("return " + next + "(" + strings.Join(arguments, ", ") + ")") })
	case n.Op == ir.OpSelect && slices.ContainsFunc(n.Args[1:], notFinite):
		// Such a value is seldom chosen, so a branch is predicted well.
		w.Declare(n, n.Args[2])
		w.If(n.Args[0], func() { w.Assign([]*ir.Node{n}, n.Args[1:2]) })
	default:
		pairs := []string{"$T", typeName(n.Type), "$W", fmt.Sprint(n.Width), "$N", fmt.Sprint(n.Shift)}
		for i, a := range n.Args {
			pairs = append(pairs, fmt.Sprint("$", i), w.value(a), fmt.Sprint("#", i), w.signed(a))
		}
		w.line(w.value(n) + " := " + strings.NewReplacer(pairs...).Replace(templateOf(w.kernel, n)))
	}
}

func (w *writer) Declare(variable, value *ir.Node) {
	w.line(w.value(variable) + " := " + w.typed(value))
	if w.users[variable.ID] == 0 {
		w.line("_ = " + w.value(variable))
	}
}

func (w *writer) Assign(variables, values []*ir.Node) {
	var left, right []string
	for i, v := range variables {
		left, right = append(left, w.value(v)), append(right, w.value(values[i]))
	}
	w.line(strings.Join(left, ", ") + " = " + strings.Join(right, ", "))
}

func (w *writer) If(cond *ir.Node, body func()) {
	w.line("if " + w.value(cond) + " {")
	body()
	w.line("}")
}

func (w *writer) Repeat(cond *ir.Node, body func()) {
	w.line("for {")
	body()
	w.line("if !" + w.value(cond) + " {\nbreak\n}\n}")
}
