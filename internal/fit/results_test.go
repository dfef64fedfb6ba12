package fit

import (
	"os"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/internal/ir"
)

// A writtenRecipe is the text that a recipe has in results.txt.
type writtenRecipe string

func (r writtenRecipe) String() string { return string(r) }

func TestPackedNumbersAreThoseOfTheText(t *testing.T) {
	text, err := os.ReadFile("results.txt")
	if err != nil {
		t.Fatal(err)
	}
	widths := map[string]ir.Width{"float32": ir.W32, "float64": ir.W64}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")[1:]
	if len(lines) != len(stored()) {
		t.Errorf("%d recipes in the text, and %d packed", len(lines), len(stored()))
	}
	for _, line := range lines {
		key, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		format, recipe, _ := strings.Cut(key, " ")
		got := Result{numbers(widths[format], writtenRecipe(recipe)), parseResult(want).Error}
		if got.String() != want {
			t.Errorf("%s: got %v, want %v", key, got, want)
		}
	}
}
