package main

import (
	"errors"

	"github.com/devmath-go/devmath/internal/gen/output"
	"github.com/devmath-go/devmath/internal/ir"
)

// tables writes one copy of each table for plain Go, and for assembly one of each that it gathers from memory.
func (g *generator) tables(functions []function) {
	var kernels []*ir.Kernel
	for _, f := range functions {
		kernels = append(kernels, kernelsOf(f.WithKernels())...)
	}
	tables, err := output.TablesOf(kernels)
	g.err = errors.Join(g.err, err)
	g.source("internal/kernels/portable/tables_gen.go", "tables", tables)
	g.assembly("asm/tables.s", "(amd64 || arm64) && !purego", output.GatheredData(tables))
}
