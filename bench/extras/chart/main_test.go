package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestChart(t *testing.T) {
	figures := "gpu: Some Card\n"
	for _, path := range paths {
		for _, n := range []int{1024, 4096} {
			figures += fmt.Sprintf("BenchmarkOffload/Pow/type=float32/n=%d/on=%s 5 100.0 ns/op 0.1 ns/elem\n", n, path.name)
		}
	}
	var svg strings.Builder
	if err := chart(&svg, figures); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"<svg", "Pow, float32 (Some Card)", "CPU, one core", "4K"} {
		if !strings.Contains(svg.String(), want) {
			t.Errorf("the chart lacks %q", want)
		}
	}
	if chart(&svg, "PASS") == nil {
		t.Error("drew a chart of nothing")
	}
}
