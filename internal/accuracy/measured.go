package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// measuredFile has a line for each kernel: its name, its largest error, the number of inputs tried, and the worst.
const measuredFile = "internal/accuracy/measured.tsv"

// A table is rows of fields, by the first of them.
type table map[string][]string

func readTable(path string) (table, error) {
	text, err := os.ReadFile(path)
	rows := table{}
	for line := range strings.Lines(string(text)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		rows[fields[0]] = fields[1:]
	}
	return rows, err
}

func (t table) write(path string) error {
	var text []byte
	for _, key := range slices.Sorted(maps.Keys(t)) {
		text = fmt.Appendf(text, "%s\t%s\n", key, strings.Join(t[key], "\t"))
	}
	return os.WriteFile(path, text, 0o666)
}
