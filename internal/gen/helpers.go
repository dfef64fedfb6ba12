package main

import (
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/devmath-go/devmath/internal/codegen/golang"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// templateFuncs are what the templates may call.
var templateFuncs = template.FuncMap{
	"each":          each,
	"list":          list,
	"declare":       declare,
	"pointerParams": pointerParams,
	"asmParams":     asmParams,
	"inputCount":    inputCount,
	"streamable":    streamable,
	"wrap":          wrap,
	"serving":       serving,
	"own":           own,
	"slicesOf":      slicesOf,
	"tiled":         formula.Tiled,
	"tileBody":      tileBodyOf,
	"reductionBody": reductionBody,
	"halves":        halves,
	"scalar":        golang.Scalar,
	"columns": func(in *defs.Instance) *ir.Kernel {
		return ir.Fold(in.Function.Name+in.T.Tag()+"Columns", in.T, ir.FoldColumns, 1, in.Function.Reduction.Combine)
	},
	"constant":    func(v float64) string { return fmt.Sprintf("math.Float64frombits(%#x)", ir.W64.Bits(v)) },
	"foldColumns": func() int { return ir.FoldColumns },
	"rows": func(t table) (rows []string) {
		entries := make([]string, t.Len(t.Width))
		for i := range entries {
			entries[i] = fmt.Sprintf("%#x,", t.At(t.Width, i))
		}
		for row := range slices.Chunk(entries, 32/t.Width.Bytes()) {
			rows = append(rows, strings.Join(row, " "))
		}
		return rows
	},
	"scalars":         scalars,
	"scalarOf":        scalarOf,
	"scalarSignature": scalarSignature,
}
