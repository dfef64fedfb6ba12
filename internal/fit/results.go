package fit

import (
	_ "embed"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/devmath-go/devmath/internal/ir"
)

var variableX = regexp.MustCompile(`\bx\b`)

// resultsFile has a line for each recipe: its text, a tab, its numbers, and maybe a tab and a remark.
//
//go:embed results.txt
var resultsFile string

var stored = sync.OnceValue(func() map[string]string {
	lines := map[string]string{}
	for line := range strings.Lines(resultsFile) {
		key, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		lines[key] = rest
	}
	return lines
})

// lookUp returns the rest of a recipe's line. Update replaces it while it runs.
var lookUp = func(key string, _ ir.Width, _ Recipe) string {
	line, ok := stored()[key]
	if !ok {
		panic("fit: no result for " + key + ": run go generate ./...")
	}
	return line
}

func result(w ir.Width, r Recipe) []float64 {
	numbers, _, _ := strings.Cut(lookUp(fmt.Sprintf("float%d %v", w, r), w, r), "\t")
	var values []float64
	for text := range strings.FieldsSeq(numbers) {
		v, err := strconv.ParseFloat(text, 64)
		if err != nil {
			panic(err)
		}
		values = append(values, v)
	}
	return values
}
