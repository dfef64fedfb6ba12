package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// each joins one text for each parameter. In the pattern, $name is its name, $elem
// its element type, $decl that type in the public signature, and $i its position.
// What follows a | is the pattern for a scalar.
func each(params []ir.Param, pattern, separator string) string {
	texts := make([]string, len(params))
	forSlice, forScalar, _ := strings.Cut(pattern, "|")
	for i, p := range params {
		pattern := cmp.Or(map[bool]string{true: forScalar}[p.Scalar], forSlice)
		texts[i] = strings.NewReplacer("$name", p.Name, "$elem", string(p.Elem), "$decl", p.Decl, "$i", fmt.Sprint(i)).Replace(pattern)
	}
	return strings.Join(texts, separator)
}

// list is [each] with commas.
func list(params []ir.Param, pattern string) string { return each(params, pattern, ", ") }

// declare returns a parameter list, in which neighbours of one type share it.
func declare(params []ir.Param, typePattern string) string {
	texts := make([]string, len(params))
	for i, p := range params {
		texts[i] = p.Name
		if own := each(params[i:i+1], typePattern, ""); i+1 == len(params) || own != each(params[i+1:i+2], typePattern, "") {
			texts[i] += " " + own
		}
	}
	return strings.Join(texts, ", ")
}

// pointerParams returns the parameters of an instance's function outside assembly.
func pointerParams(in *defs.Instance) string {
	return declare(in.Params, "*$elem|$elem") + ", count int"
}

// asmParams returns those of its kernels, which take a scalar by its address too.
func asmParams(in *defs.Instance) string { return declare(in.Params, "*$elem") + ", count int" }

// inputCount returns the expression for the length of an input.
func inputCount(in *defs.Instance) string {
	if in.Rows > 0 {
		return fmt.Sprint("count*", in.Rows)
	}
	return "count"
}

// streamable returns the condition under which an instance may write past the cache: it has one output, which is no input.
func streamable(in *defs.Instance) string {
	if len(in.Outputs()) > 1 {
		return "false"
	}
	dst := in.Params[0]
	alike := slices.DeleteFunc(in.Slices()[1:], func(p ir.Param) bool { return p.Elem.Size() != dst.Elem.Size() })
	terms := make([]string, len(alike))
	for i, p := range alike {
		if terms[i] = dst.Name + " != " + p.Name; p.Elem != dst.Elem {
			terms[i] = fmt.Sprintf("unsafe.Pointer(%s) != unsafe.Pointer(%s)", dst.Name, p.Name)
		}
	}
	return cmp.Or(strings.Join(terms, " && "), "true")
}
