package gofuncs

import (
	"fmt"
	"slices"
	"strings"
)

// block writes some statements, and ends their scope.
func (w *writer) block(depth int) {
	outside := len(w.variables)
	for range 1 + w.IntN(3) {
		w.statement(depth)
	}
	w.variables = w.variables[:outside]
}

// statement writes one, with blocks in it to the given depth.
func (w *writer) statement(depth int) {
	outside := len(w.variables)
	switch choice := w.IntN(12); {
	case choice < 2:
		w.declaration()
		return
	case choice < 3:
		w.line("if %s {\n%s\n}", w.expression("bool", 2), w.jump())
	case choice < 7 || depth == 0:
		w.assignment()
	case choice < 9:
		w.ifStatement(depth - 1)
	case choice < 10:
		w.switchStatement(depth - 1)
	default:
		w.loop(depth - 1)
	}
	w.variables = w.variables[:outside]
}

func (w *writer) declaration() {
	typ := oneOf(w, anyType...)
	format, value, types := "%s := %s", w.expression(typ, 3), []string{typ}
	switch w.IntN(6) {
	case 0:
		format, value = "var %s %s", typ
	case 1:
		typ = oneOf(w, "float32", "meters", "int32", "uint8")
		types = []string{typ, typ}
		value = fmt.Sprintf("ordered(%s)", strings.Join(w.list(types), ", "))
	case 2:
		value, types = fmt.Sprintf("math.Frexp(%s)", w.expression("float64", 2)), []string{"float64", "int"}
	case 3, 4:
		if len(w.helpers) > 0 {
			f := oneOf(w, w.helpers...)
			value, types = fmt.Sprintf("%s(%s)", f.name, strings.Join(w.list(f.params), ", ")), f.results
		}
	}
	var names []string
	for _, typ := range types {
		names = append(names, w.declare(typ))
	}
	w.line(format, strings.Join(names, ", "), value)
	for _, name := range names {
		w.line("_ = %s", name)
	}
}

func (w *writer) assignment() {
	candidates := w.variables
	if w.IntN(10) > 0 { // as a loop may never end if its own variable is changed
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(v variable) bool { return v.ofLoop })
	}
	v, other := oneOf(w, candidates...), oneOf(w, candidates...)
	isInteger := slices.Contains(integers, v.typ)
	isNumber := isInteger || slices.Contains(floats, v.typ)
	switch choice := w.IntN(6); {
	case choice == 0 && v != other:
		w.line("%s, %s = %s, %s", v.name, other.name, w.converted(other.name, other.typ, v.typ), w.expression(other.typ, 2))
	case choice == 1 && isNumber:
		w.line("%s%s", v.name, oneOf(w, "++", "--"))
	case choice == 2 && isInteger:
		w.line("%s %s %s", v.name, oneOf(w, "^=", "|=", "&^=", "*="), w.expression(v.typ, 2))
	case choice < 5 && isNumber:
		w.line("%s %s %s", v.name, oneOf(w, "+=", "-="), w.expression(v.typ, 2))
	default:
		w.line("%s = %s", v.name, w.expression(v.typ, 3))
	}
}

// jump returns a return, a break or a continue.
func (w *writer) jump() string {
	jumps := []string{"return " + strings.Join(w.list(w.results), ", ")}
	if w.inSwitch {
		jumps = append(jumps, "break")
	}
	if len(w.labels) > 0 {
		jumps = append(jumps, "break", "continue", "break "+oneOf(w, w.labels...), "continue "+oneOf(w, w.labels...))
	}
	return oneOf(w, jumps...)
}

func (w *writer) ifStatement(depth int) {
	if w.IntN(4) == 0 {
		value := w.expression("float32", 2)
		w.line("if %s := %s; %[1]s > 0 {", w.declare("float32"), value)
	} else {
		w.line("if %s {", w.expression("bool", 2))
	}
	w.block(depth)
	if w.IntN(6) == 0 {
		w.line("%s", w.jump())
	}
	if w.IntN(3) == 0 {
		w.line("} else if %s {", w.expression("bool", 2))
		w.block(depth)
	}
	if w.IntN(2) == 0 {
		w.line("} else {")
		w.block(depth)
	}
	w.line("}")
}

func (w *writer) switchStatement(depth int) {
	defer func(was bool) { w.inSwitch = was }(w.inSwitch)
	w.inSwitch = true
	hasTag, clauses := w.IntN(2) == 0, 2+w.IntN(3)
	if hasTag {
		w.line("switch %s & 7 {", w.expression(oneOf(w, integers...), 2))
	} else {
		w.line("switch {")
	}
	isDefault := w.IntN(clauses + 2)
	for i := range clauses {
		switch {
		case i == isDefault:
			w.line("default:")
		case hasTag:
			w.line("case %d, %d:", i, i+4)
		default:
			w.line("case %s:", strings.Join(w.list(slices.Repeat([]string{"bool"}, 1+w.IntN(2))), ", "))
		}
		if w.block(depth); i < clauses-1 && w.IntN(4) == 0 {
			w.line("fallthrough")
		}
	}
	w.line("}")
}

// loop writes one that nearly always ends soon.
func (w *writer) loop(depth int) {
	w.names++
	label, typ := fmt.Sprint("loop", w.names), oneOf(w, integers...)
	few, condition, outside := w.expression(typ, 1)+" & 7", w.expression("bool", 2), len(w.variables)
	hasLabel := w.IntN(2) == 0 // and so a jump, as Go wants a use for it
	if hasLabel {
		w.line("%s:", label)
	}
	switch w.IntN(7) {
	case 0:
		w.line("for %s := range %s {", w.declare(typ), few)
	case 1:
		w.line("for %s := range %d {", w.declare("int"), oneOf(w, 0, 3, 40))
	case 2:
		w.line("for %s, %s := range weights {", w.declare("int"), w.declare("float32"))
	case 3:
		w.line(oneOf(w, "for %s := 9; %[1]s > 0; %[1]s -= 2 {", "for %s := 1; %[1]s <= 20; %[1]s++ {"), w.declare("int"))
	case 4:
		w.line("for %s := %s; %[1]s > 0 && (%[3]s || %[1]s > 4); %[1]s-- {", w.declare(typ), few, condition)
	case 5:
		w.line("for %s := %s; ; %[1]s /= 2 {\nif %[1]s == 0 {\nbreak\n}", w.declare(typ), few)
	default:
		w.line("for %s := float32(0.25); %[1]s < 9; %[1]s *= 3 {", w.declare("float32"))
	}
	for i, v := range w.variables[outside:] {
		w.variables[outside+i].ofLoop = true
		w.line("_ = %s", v.name)
	}
	if hasLabel {
		w.line("if %s {\n%s %s\n}", w.expression("bool", 2), oneOf(w, "break", "continue"), label)
		defer func(around []string) { w.labels = around }(w.labels)
		w.labels = append(w.labels, label)
	}
	w.block(depth)
	w.line("}")
}
