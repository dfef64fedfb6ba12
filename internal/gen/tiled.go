package main

import (
	"fmt"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A tileBody is the part of a tiled function that differs from the others.
type tileBody struct {
	Scratch []ir.Param
	Steps   string // for count elements
	// PlainCases are the clauses of a switch on the scalar c, each of which does all the work in one call.
	PlainCases string
	// Otherwise is a condition that does all the work without tiles, if it is true. It may use a variable named Table.
	Otherwise, Table string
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
	body := tileBody{Scratch: w.scratch, Steps: w.code.String(), PlainCases: plainClauses(in)}
	var ways []string
	if isTabulated(in) {
		body.Table = "tableOf" + in.Name
		ways = append(ways, fmt.Sprintf("%slookUp(&%s, %s, dst, x, count)", unlessBeaten(in), body.Table, in.Name))
	}
	if isFused(in) {
		ways = append(ways, fmt.Sprintf("dispatch.%s(%s, count)", in.Name, list(in.Params, "$name")))
	}
	body.Otherwise = strings.Join(ways, " || ")
	return body
}

// isTabulated reports whether a tiled instance may get a table of all its results. A directed mode is too seldom used.
func isTabulated(in *defs.Instance) bool {
	return in.Widening != nil && len(in.Params) == 2 && in.Params[0].Elem == in.T && in.Mode == in.Function.Rounds
}

// unlessBeaten returns the start of the condition for a look-up: that no kernel would be faster.
func unlessBeaten(in *defs.Instance) string {
	switch w := in.Widening; {
	case isFused(in):
		return "!beatsTable(isa.AVX512, fusedFrom, count) && "
	case w.NearTies != nil || !cost.WorthFusing(w.Inner.Kernel):
		return ""
	case cost.TilesBeatTable(w.Inner.Kernel):
		return "!beatsTable(isa.AVX2, tilesFrom, count) && "
	}
	return "!beatsTable(isa.AVX512, tilesFrom, count) && "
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
