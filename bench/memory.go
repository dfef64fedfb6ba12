package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/internal/check/suite"
)

// Go cannot recover from running out of memory, so each command first checks that its longest arrays fit.
// They must fit three times: what a report compares them with is as large, and the collector frees memory late.
const copiesInMemory = 3

func kernelsFit(kernels []suite.Kernel, sizes []int) error {
	widest := 0
	for _, k := range kernels {
		bytes := 0
		for _, p := range k.Params {
			bytes += p.Elem.Size()
		}
		widest = max(widest, bytes)
	}
	return fits(slices.Max(sizes), widest)
}

func workloadsFit(workloads []*workload.Workload, sizes []int) error {
	widest := 0
	for _, w := range workloads {
		widest = max(widest, len(w.Arrays)*w.Elem.Size())
	}
	return fits(slices.Max(sizes), widest)
}

func fits(n, bytesEach int) error {
	if needed, free := float64(n)*float64(bytesEach)*copiesInMemory, freeMemory(); needed > free {
		return fmt.Errorf("-sizes: %d elements need %.1f GB of memory, but there are %.1f", n, needed/1e9, free/1e9)
	}
	return nil
}

// freeMemory returns the bytes that Linux has available, and elsewhere as many as an int can count.
func freeMemory() float64 {
	info, _ := os.ReadFile("/proc/meminfo")
	for line := range strings.Lines(string(info)) {
		var kibibytes float64
		if _, err := fmt.Sscanf(line, "MemAvailable: %f kB", &kibibytes); err == nil {
			return min(1024*kibibytes, math.MaxInt)
		}
	}
	return math.MaxInt
}
