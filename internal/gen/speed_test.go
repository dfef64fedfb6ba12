package main

import (
	"fmt"
	"testing"

	"github.com/devmath-go/devmath/internal/codegen/arm64"
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/codegen/x86"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// BenchmarkCompile times the back ends on Pow, and on chains of it, which shows how the time grows with size.
func BenchmarkCompile(b *testing.B) {
	ir.AfterEachPass = nil
	for _, t := range []ir.Elem{ir.Float32, ir.Float64} {
		for _, length := range []int{1, 4, 16, 64} {
			k := ir.Trace("Chain", ir.Variant{T: t}, func(c *ir.Call) {
				x, y := c.Float("x"), c.Float("y")
				for range length {
					x.Node = defs.Named("Pow").Instance(c.Variant).Apply(x.Node, y.Node)[0]
				}
				c.SetFloat("dst", x)
			})
			for _, target := range []*vector.Target{x86.AVX512, x86.AVX2, arm64.NEON} {
				b.Run(fmt.Sprint(t, "/", length, "/", target.Name), func(b *testing.B) {
					for b.Loop() {
						if target == arm64.NEON {
							arm64.Compile(k, vector.Native)
						} else {
							x86.Compile(k, target, vector.Native, new(vector.Pool))
						}
					}
				})
			}
		}
	}
}
