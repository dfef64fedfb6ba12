package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
)

// each joins one text for each parameter. In the pattern, $name is its name, $elem its element type,
// $decl that type in the public signature, and $i its position. If a scalar needs another pattern,
// that follows a bar: for a slice x and a scalar c, "&$name[0]|$name" gives &x[0] and c.
func each(params []ir.Param, pattern, separator string) string {
	texts := make([]string, len(params))
	forSlice, forScalar, differs := strings.Cut(pattern, "|")
	for i, p := range params {
		pattern := forSlice
		if p.Scalar && differs {
			pattern = forScalar
		}
		texts[i] = strings.NewReplacer("$name", p.Name, "$elem", string(p.Elem), "$decl", p.Decl, "$i", fmt.Sprint(i)).Replace(pattern)
	}
	return strings.Join(texts, separator)
}

// list is [each] with commas.
func list(params []ir.Param, pattern string) string { return each(params, pattern, ", ") }

// declare returns a parameter list, with types by a pattern of [each]. Neighbours of one type share it.
func declare(params []ir.Param, typePattern string) string {
	typeOf := func(i int) string { return each(params[i:i+1], typePattern, "") }
	texts := make([]string, len(params))
	for i, p := range params {
		texts[i] = p.Name
		if i+1 == len(params) || typeOf(i) != typeOf(i+1) {
			texts[i] += " " + typeOf(i)
		}
	}
	return strings.Join(texts, ", ")
}

// pointerParams returns the parameter list of a kernel in Go, which takes each slice by its first element.
func pointerParams(k *ir.Kernel) string { return declare(k.Params, "*$elem|$elem") + ", count int" }

// asmParams returns that of a kernel in assembly, which takes a scalar by its address too.
func asmParams(k *ir.Kernel) string { return declare(k.Params, "*$elem") + ", count int" }

// streamable returns the condition under which a kernel may write past the cache: it has one output, which is no input.
func streamable(k *ir.Kernel) string {
	if len(k.Outputs()) > 1 {
		return "false"
	}
	dst := k.Params[0]
	var terms []string
	for _, p := range k.Slices()[1:] {
		switch {
		case p.Elem == dst.Elem:
			terms = append(terms, dst.Name+" != "+p.Name)
		case p.Elem.Size() == dst.Elem.Size():
			terms = append(terms, fmt.Sprintf("unsafe.Pointer(%s) != unsafe.Pointer(%s)", dst.Name, p.Name))
		}
	}
	return cmp.Or(strings.Join(terms, " && "), "true")
}
