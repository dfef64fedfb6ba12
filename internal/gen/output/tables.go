package output

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/gen/assembly"
	"github.com/devmath-go/devmath/internal/ir"
)

// A Table is what some kernel looks up in, with the width of its entries.
type Table struct {
	ir.Table
	Width ir.Width
}

// Lines returns the entries as lines of a Go array.
func (t Table) Lines() (lines []string) {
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

// TablesOf returns those of some kernels, each once, in the order of their names.
func TablesOf(kernels []*ir.Kernel) (tables []Table, err error) {
	byName := map[string]Table{}
	for _, k := range kernels {
		for _, n := range k.Live() {
			if n.Op != ir.OpLookup {
				continue
			}
			t := Table{n.Table, n.Width}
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

// GatheredData returns the assembly for those tables that are too long for registers.
func GatheredData(tables []Table) string {
	var text strings.Builder
	for _, t := range tables {
		if len(t.Table) > vector.MaxRegisterTable {
			text.WriteString(assembly.Data("·"+t.Name(), t.Table))
		}
	}
	return text.String()
}
