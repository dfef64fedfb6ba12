package main

import (
	"math/bits"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/arm64"
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/codegen/x86"
	"github.com/devmath-go/devmath/internal/gen/assembly"
	"github.com/devmath-go/devmath/internal/ir"
)

// A scanPage is the data of the templates for the kernels of a scan.
type scanPage struct {
	Kernels []*ir.Kernel
	Arch    assembly.Arch
}

// Longest returns the most elements for one call of a kernel.
func (scanPage) Longest() int { return 4096 }

// BlockBytes returns the size of a block on an instruction set.
func (scanPage) BlockBytes(level string) int {
	targets := map[string]*vector.Target{"AVX512": x86.AVX512, "AVX2": x86.AVX2, "NEON": arm64.NEON}
	return vector.ScanVectors * targets[level].Bytes
}

// Merges returns the number of trailing 1 bits in the number of each block of the longest call.
func (p scanPage) Merges() (merges []int) {
	for block := range p.Longest() * ir.Float64.Size() / p.BlockBytes(p.Arch.Lowest()) {
		merges = append(merges, bits.TrailingZeros(^uint(block)))
	}
	return merges
}

// scan writes the kernels of a scan, and the functions that pick among them.
func (g *generator) scan(f function) {
	var kernels []*ir.Kernel
	for _, in := range f.Instances() {
		kernels = append(kernels, vector.WithCarries(in.Kernel))
	}
	g.vectorAssembly(strings.ToLower(f.Name), kernels)
	for _, a := range assembly.Arches {
		g.source("dispatch/scan_"+a.Name+".go", "scan_dispatch", scanPage{kernels, a})
		if a.Levels != nil {
			g.source("asm/scan_"+a.Name+".go", "scan_asm", scanPage{kernels, a})
		}
	}
}
