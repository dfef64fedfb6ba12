package main

import (
	"strings"
	"text/template"

	"github.com/devmath-go/devmath/internal/codegen/golang"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// templateFuncs are what the templates may call, beside the methods of their data.
var templateFuncs = template.FuncMap{
	// Lists of parameters: see params.go.
	"each":          each,
	"list":          list,
	"declare":       declare,
	"pointerParams": pointerParams,
	"asmParams":     asmParams,
	"piece":         cost.CatalogPiece,
	"streamable":    streamable,

	// Where the code of an instance is: see serving.go and scalar.go.
	"serving":         serving,
	"servedParams":    servedParams,
	"isFused":         isFused,
	"fusedKernel":     fusedKernel,
	"tiled":           formula.Tiled,
	"sliceFunc":       sliceFunc,
	"calledDirectly":  calledDirectly,
	"servesDirectly":  servesDirectly,
	"scalarFunc":      scalarFunc,
	"scalarSignature": scalarSignature,
	"typedName":       typedName,

	// Code and comments.
	"lower":       strings.ToLower,
	"goFunction":  golang.Scalar,
	"goSingle":    goSingle,
	"reductionOf": reductionOf,
	"tileBody":    tileBodyOf,
	"wrap":        wrap,

	"foldColumns": func() int { return ir.FoldColumns },
	"foldGroup":   func() int { return ir.FoldLines * ir.FoldColumns },
}
