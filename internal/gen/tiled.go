package main

import (
	"fmt"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// A tileBody is the part of a tiled function that differs from the others.
type tileBody struct {
	Scratch []ir.Param
	Steps   string // for count elements
	// PlainCases are the clauses of a switch on the scalar c, each of which does all the work in one call.
	PlainCases string
}

// tileBodyOf returns the body of a tiled function. It takes any shortcuts, and then goes back to each element in doubt.
func tileBodyOf(in *defs.Instance) tileBody {
	w := newStepWriter(in)
	for i, p := range in.Outputs() {
		w.outputs[usual(w.Composite, i)] = p.Name
	}
	for i := range w.Outputs {
		w.tile(usual(w.Composite, i))
	}
	for i, shortcut := range w.Shortcuts {
		if shortcut.Doubt == nil {
			continue
		}
		w.line("for j := nextTrue(%s, 0, count); j < count; j = nextTrue(%[1]s, j+1, count) {", w.tile(shortcut.Doubt))
		w.line("*operand.At(%s, j) = %s\n}", in.Params[i].Name, w.value(w.Outputs[i].Node))
	}
	return tileBody{w.scratch, w.code.String(), plainClauses(in)}
}

func plainClauses(in *defs.Instance) (clauses string) {
	if in.Function.VectorForm == nil {
		return ""
	}
	for _, c := range in.Function.PlainCases {
		plain := c.Function.Instance(in.Variant)
		clauses += fmt.Sprintf("case %v:\n%s(dst, %scount)\nreturn\n", c.Operand, sliceFunc(plain), strings.Repeat("x, ", len(plain.Inputs())))
	}
	return clauses
}
