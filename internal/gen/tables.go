package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/gen/assembly"
	"github.com/devmath-go/devmath/internal/ir"
)

// A table is what some kernel looks up in, with the width of its entries.
type table struct {
	ir.Table
	Width ir.Width
}

// Lines returns the entries as lines of a Go array.
func (t table) Lines() (lines []string) {
	const bytesPerLine = 32
	entries := make([]string, t.Len(t.Width))
	for i := range entries {
		entries[i] = fmt.Sprintf("%#x,", t.At(t.Width, i))
	}
	for line := range slices.Chunk(entries, bytesPerLine/t.Width.Bytes()) {
		lines = append(lines, strings.Join(line, " "))
	}
	return lines
}

// tablesOf returns those of some kernels, each once, in the order of their names.
func tablesOf(kernels []*ir.Kernel) (tables []table, err error) {
	byName := map[string]table{}
	for _, k := range kernels {
		for _, n := range filter(k.Live(), func(n *ir.Node) bool { return n.Op == ir.OpLookup }) {
			t := table{n.Table, n.Width}
			if old, known := byName[t.Name()]; known && old != t {
				return nil, fmt.Errorf("%s: two tables are named %s", k.Name, t.Name())
			}
			byName[t.Name()] = t
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		tables = append(tables, byName[name])
	}
	return tables, nil
}

// gatheredData returns the assembly for those tables that are too long for registers.
func gatheredData(tables []table) string {
	var text strings.Builder
	for _, t := range tables {
		if len(t.Table) > vector.MaxRegisterTable {
			text.WriteString(assembly.Data("·"+t.Name(), t.Table))
		}
	}
	return text.String()
}

// tables writes one copy of each table for plain Go, and for assembly one of each that it gathers from memory.
func (g *generator) tables(functions []function) {
	var kernels []*ir.Kernel
	for _, f := range functions {
		kernels = append(kernels, kernelsOf(f.WithKernels())...)
	}
	tables, err := tablesOf(kernels)
	g.err = errors.Join(g.err, err)
	g.source("internal/kernels/portable/tables_gen.go", "tables", tables)
	g.assembly("asm/tables.s", "(amd64 || arm64) && !purego", gatheredData(tables))
}
