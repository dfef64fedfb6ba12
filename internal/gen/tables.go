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

// tables writes one copy of each table for plain Go, and for assembly one of each that it gathers from memory.
func (g *generator) tables(functions []function) {
	byName := map[string]table{}
	for _, f := range functions {
		for _, in := range f.WithKernels() {
			for _, n := range filter(in.Live(), func(n *ir.Node) bool { return n.Op == ir.OpLookup }) {
				t := table{n.Table, n.Width}
				if old, known := byName[t.Name()]; known && old != t {
					g.err = errors.Join(g.err, fmt.Errorf("%s: two tables are named %s", in.Name, t.Name()))
				}
				byName[t.Name()] = t
			}
		}
	}
	var all []table
	var gathered strings.Builder
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		t := byName[name]
		all = append(all, t)
		if len(t.Table) > vector.MaxRegisterTable {
			gathered.WriteString(assembly.Data("·"+name, t.Table))
		}
	}
	g.source("internal/kernels/portable/tables_gen.go", "tables", all)
	g.assembly("asm/tables.s", "(amd64 || arm64) && !purego", gathered.String())
}
