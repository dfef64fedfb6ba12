package main

import (
	"os"
	"strings"
)

// measuredFile has a line for each kernel: its name, its largest error, the number of inputs tried, and the worst.
// Where the bound allows other results, the share of typical inputs that is correctly rounded follows.
const measuredFile = "internal/check/accuracy/measured.tsv"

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
