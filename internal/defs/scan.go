package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

// CumSum is the one scan. Its kernel only passes x to an output that takes running
// sums, which each back end computes in the order that package internal/kernels/scan explains.
func (Catalog) CumSum() *Function {
	return define(Function{
		Name: "CumSum", Family: ScanFamily, T: floatTypes, Doc: "the running sum of x, up to and including the present element",
		Note: "Each of these sums adds its elements in neighbouring pairs, then those sums in pairs, and so on; a value with " +
			"no partner moves up unchanged. So the error grows with the logarithm of the length, and no sum depends on later elements. " +
			"The sums never fall at an element that is not negative, and stay as they are at a zero, so a sampler can search them. " +
			"A sum of zeros is +0. The last sum may differ in its rounding from [Sum], which pairs the elements otherwise.",
		Body: func(c *Call) {
			c.Store(Param{Name: "dst", Elem: c.T, Decl: string(TypeT), Scan: true}, c.Float("x").Node)
		},
	})
}

// Scans reports whether each result of the function depends on all the elements before its own.
func (f *Function) Scans() bool { return f.Family == ScanFamily }
