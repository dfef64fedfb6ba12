package main

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

var (
	statedBudget = regexp.MustCompile(`Error budget of (.*), in ULP.*:\n//\n//\t +float32 +float64\n((?://\t.*\n)+)`)
	statedLine   = regexp.MustCompile(`//\t(.*?) +([\d.]+|-) +([\d.]+|-)\n`)
	functionName = regexp.MustCompile(`[A-Z]\w*`)
)

// largestTotal checks that one column of a budget adds up, and returns the largest of its totals.
func largestTotal(t *testing.T, names, table string, w ir.Width) (largest float64) {
	sum, summed := 0.0, false
	for _, line := range statedLine.FindAllStringSubmatch(table, -1) {
		ulp, _ := strconv.ParseFloat(ir.ByWidth(w, line[2], line[3]), 64) // 0 for a dash
		switch {
		case summed:
			largest = max(largest, ulp)
		case line[1] != "total":
			sum += ulp
		case math.Abs(sum-ulp) > 0.001:
			t.Errorf("%s: the float%d parts add up to %.2f, not %v", names, w, sum, ulp)
		default:
			largest, summed = ulp, true
		}
	}
	return largest
}

// The budgets in the comments of the definitions must lie between the measured errors and the bounds.
func TestStatedBudgets(t *testing.T) {
	t.Chdir("../../..")
	measured, err := readTable(measuredFile)
	if err != nil {
		t.Fatal(err)
	}
	totals := map[*defs.Instance]float64{}
	files, _ := filepath.Glob("internal/defs/*.go")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		source := strings.ReplaceAll(string(text), "\r", "")
		budgets := statedBudget.FindAllStringSubmatch(source, -1)
		if len(budgets) != strings.Count(source, "Error budget of") {
			t.Errorf("%s has a budget that is not laid out like the one in exp.go", file)
		}
		for _, budget := range budgets {
			for _, name := range functionName.FindAllString(budget[1], -1) {
				if defs.Named(name) == nil {
					t.Fatalf("%s has a budget for %s, which is not defined", file, name)
				}
				for _, in := range defs.Named(name).Instances() {
					if !in.T.Half() {
						totals[in] = max(totals[in], largestTotal(t, budget[1], budget[2], in.T.Width()))
					}
				}
			}
		}
	}
	if len(totals) == 0 {
		t.Error("no budget was found")
	}
	for in, total := range totals {
		if total > in.MaxULP {
			t.Errorf("%s: the budget of %v ULP is over the bound", in.Name, total)
		}
		if row := measured[in.Name]; row != nil {
			if ulp, _ := strconv.ParseFloat(row[0], 64); ulp > total {
				t.Errorf("%s: the budget of %v ULP is under the measured %v", in.Name, total, ulp)
			}
		}
	}
}
