package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// A grid is a table that prints each row as it comes, which also shows the progress of a long run.
// At its foot it sums up the columns that hold ratios.
type grid struct {
	out     io.Writer
	columns []string
	ratios  map[string][]float64
}

// A row gives the cells by the names of their columns. A column that it lacks shows a dash.
type row map[string]cell

type cell struct {
	value   float64
	format  string
	isRatio bool
}

func perElement(nanoseconds float64) cell { return cell{value: nanoseconds, format: "%.3f"} }
func figure(value float64) cell           { return cell{value: value, format: "%.1f"} }
func precise(value float64) cell          { return cell{value: value, format: "%.2f"} }
func ratio(value float64) cell            { return cell{value: value, format: "%.2fx", isRatio: true} }
func percent(share float64) cell          { return cell{value: 100 * share, format: "%.0f%%"} }

func newGrid(out io.Writer, title, corner string, columns ...string) *grid {
	g := &grid{out: out, columns: columns, ratios: map[string][]float64{}}
	fmt.Fprintf(out, "\n%s\n", title)
	g.print(corner, func(column string) string { return column })
	return g
}

func (g *grid) print(name string, text func(column string) string) {
	line := fmt.Sprintf("%-19s", name)
	for _, column := range g.columns {
		line += fmt.Sprintf(" %*s", max(len(column)+1, 7), text(column))
	}
	fmt.Fprintln(g.out, strings.TrimRight(line, " "))
}

func (g *grid) add(name string, r row) {
	g.print(name, func(column string) string {
		c, present := r[column]
		if !present {
			return "-"
		}
		if c.isRatio {
			g.ratios[column] = append(g.ratios[column], c.value)
		}
		return fmt.Sprintf(c.format, c.value)
	})
}

// summarize prints the geometric mean and the least of each column of ratios.
func (g *grid) summarize() {
	g.foot("geometric mean", geometricMean)
	g.foot("least", slices.Min[[]float64])
}

func (g *grid) foot(name string, of func(ratios []float64) float64) {
	if len(g.ratios) == 0 {
		return
	}
	g.print(name, func(column string) string {
		if g.ratios[column] == nil {
			return ""
		}
		return fmt.Sprintf("%.2fx", of(g.ratios[column]))
	})
}
