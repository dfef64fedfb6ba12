package gofunc

import (
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// StepBody returns the statements of a Go function that adds the translation to any formula, given the names of its parameters.
// They also declare names like v1, and formula.
func (t *Translation) StepBody(params []string) string {
	w := &stepWriter{names: map[*value]string{}, count: new(int), usesFormula: new(bool)}
	var checks strings.Builder
	for i, p := range t.params {
		w.names[p] = params[i]
		fmt.Fprintf(&checks, "expr.Require[%s](%s)\n", p.node.Elem, params[i])
	}
	results := w.list(t.results)
	if *w.usesFormula {
		fmt.Fprintf(&checks, "formula := %s.Formula()\n", params[0])
	}
	return checks.String() + w.code.String() + "return " + results
}

// A stepWriter writes the statements of one function, or of a function literal in it.
type stepWriter struct {
	code        strings.Builder
	names       map[*value]string
	steps       map[*step]string
	count       *int // of the names so far
	usesFormula *bool
}

func (w *stepWriter) newName() string {
	*w.count++
	return fmt.Sprint("v", *w.count)
}

func (w *stepWriter) list(values []*value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = w.value(v)
	}
	return strings.Join(texts, ", ")
}

// value returns an expression for v, after any statements that it needs.
func (w *stepWriter) value(v *value) string {
	switch {
	case w.names[v] != "":
		return w.names[v]
	case v.node.Kind == formula.Constant:
		*w.usesFormula = true
		return constantText(v.node.Elem, v.node.Bits)
	}
	name := w.step(v.step)
	if v.step.results > 1 || v.step.loop != nil {
		return fmt.Sprintf("%s[%d]", name, v.result)
	}
	return name
}

// step returns the variable that holds a step's result, or all its results.
func (w *stepWriter) step(s *step) string {
	if w.steps[s] != "" {
		return w.steps[s]
	}
	call, name := w.call(s), w.newName()
	if s.results > 1 && s.loop == nil {
		fmt.Fprintf(&w.code, "var %s [2]expr.Value\n%[1]s[0], %[1]s[1] = %s\n", name, call)
	} else {
		fmt.Fprintf(&w.code, "%s := %s\n", name, call)
	}
	if w.steps == nil {
		w.steps = map[*step]string{}
	}
	w.steps[s] = name
	return name
}

func (w *stepWriter) call(s *step) string {
	switch last := len(s.operands) - 1; {
	case s.loop != nil:
		first, limit := w.list(s.operands), strconv.Itoa(s.loop.limit)
		if s.loop.limit == unbounded {
			limit = "math.MaxInt"
		}
		more := w.literal(s.loop, "expr.Value", func(inner *stepWriter) string { return inner.value(s.loop.more) })
		next := w.literal(s.loop, "[]expr.Value", func(inner *stepWriter) string { return "[]expr.Value{" + inner.list(s.loop.next) + "}" })
		return fmt.Sprintf("expr.While(%s, []expr.Value{%s}, %s, %s)", limit, first, more, next)
	case s.table != nil:
		return fmt.Sprintf("expr.Entry(%s, %s)", s.table.literal(), w.list(s.operands))
	case strings.HasSuffix(s.name, "Rounded") || strings.HasPrefix(s.name, "Convert["):
		return fmt.Sprintf("expr.%s(%s, num.%v)", s.name, w.list(s.operands[:last]), num.Rounding(s.operands[last].node.Bits))
	}
	return fmt.Sprintf("expr.%s(%s)", s.name, w.list(s.operands))
}

// literal returns one of the functions of a loop.
func (w *stepWriter) literal(l *while, resultType string, result func(*stepWriter) string) string {
	inner, state := &stepWriter{names: maps.Clone(w.names), steps: maps.Clone(w.steps), count: w.count, usesFormula: w.usesFormula}, w.newName()
	for i, v := range l.state {
		inner.names[v] = fmt.Sprintf("%s[%d]", state, i)
	}
	returned := result(inner)
	return fmt.Sprintf("func(%s []expr.Value) %s {\n%sreturn %s\n}", state, resultType, &inner.code, returned)
}

func constantText(e ir.Elem, bits uint64) string {
	if e == ir.Bool {
		return fmt.Sprintf("expr.To[bool](%s)", constantText(ir.Int32, bits))
	}
	if f := e.Format(); e.Kind() == ir.KindFloat && (e.Encoded() || bits == f.SignBit() || !(math.Abs(f.Value(bits)) <= math.MaxFloat64)) {
		return fmt.Sprintf("expr.FromBits[%s](%s)", e, constantText(encodingOf(e), bits)) // as Go has no literal for it
	}
	return fmt.Sprintf("expr.Constant[%s](formula, %[1]s(%s))", e, numberText(e, bits))
}

// numberText returns Go's literal for a number that has one.
func numberText(e ir.Elem, bits uint64) string {
	switch {
	case e == ir.Bool:
		return strconv.FormatBool(bits != 0)
	case e.Kind() == ir.KindFloat:
		return strconv.FormatFloat(e.Format().Value(bits), 'g', -1, 8*e.Size())
	case e.Signed():
		return strconv.FormatInt(int64(e.Extend(bits)), 10)
	}
	return strconv.FormatUint(bits, 10)
}

func (t *table) literal() string {
	const perLine = 8
	if t.elem.Encoded() { // which has only zeros, as no other value is a constant
		return fmt.Sprintf("make([]%s, %d)", t.elem, len(t.entries))
	}
	var text strings.Builder
	for i, bits := range t.entries {
		if i%perLine == 0 {
			text.WriteString("\n")
		}
		text.WriteString(numberText(t.elem, bits) + ", ")
	}
	return fmt.Sprintf("[]%s{%s\n}", t.elem, &text)
}
