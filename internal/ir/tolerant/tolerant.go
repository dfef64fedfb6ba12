// Package tolerant makes forms of a function's kernel for which the unusual values of real data are ordinary:
// NaN for a missing value, zeros, negative numbers, masks of -Inf, and arguments whose result underflows.
// A form has the same results as its kernel, and a few more instructions on its ordinary path.
//
// There are two ways to one. Where a class of operands has one result, the kernel is given a stand-in, and that result is put
// in afterwards. Or the rare paths that such values take are flattened, while the costlier ones within them stay rare.
package tolerant

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// Forms returns those of a catalog function's kernel, of which each tolerates more than the one before. There may be none.
func Forms(k *ir.Kernel) []*ir.Kernel {
	f, ok := newFunction(k)
	if !ok || !k.Has(ir.OpRare) || len(f.floats()) == 0 {
		return nil
	}
	form, forNaN := f.bestForm(f.commonClasses(), f.commonOperands()), k
	if missing := f.missingClass(); missing != nil {
		forNaN = f.bestForm([]*class{missing}, f.missingOperands())
	}
	if form != k && !cost.WorthComingFirst(forNaN, form, k) {
		forNaN = k
	}
	return slices.DeleteFunc([]*ir.Kernel{forNaN, form}, func(form *ir.Kernel) bool { return form == k })
}

func (f function) missingOperands() (samples [][]uint64) {
	for _, i := range f.floats() {
		samples = append(samples, f.with(f.typical, ir.NaN, i))
	}
	return samples
}

// commonOperands returns samples of what a form should tolerate, the most important first.
func (f function) commonOperands() [][]uint64 {
	floats := f.floats()
	samples := append(f.missingOperands(), f.with(f.typical, 0, floats...))
	for _, i := range floats {
		samples = append(samples, f.with(f.typical, 0, i))
	}
	samples = append(samples, f.with(f.typical, -0.75, floats[0]))
	if len(f.parts) == 1 {
		samples = append(samples, f.with(f.typical, -ir.Inf, 0))
	}
	// A huge argument is common only where it makes the result underflow.
	for _, value := range []float64{-1e4, 1e4} {
		operands := f.with(f.typical, value, floats[0])
		if results, _ := f.Eval(operands); f.vanishes(results) {
			samples = append(samples, operands)
		}
	}
	return samples
}

// bestForm returns the form that tolerates most of the samples, and of two such the shorter. That may be the kernel itself.
func (f function) bestForm(classes []*class, samples [][]uint64) *ir.Kernel {
	samples = slices.DeleteFunc(samples, func(operands []uint64) bool { return !isRare(f.Kernel, operands) })
	best, bestMissed, bestCost := f.Kernel, len(samples), 0
	for _, k := range []*ir.Kernel{f.around(classes), f.Kernel} {
		form, missed := f.flattenedFor(k, samples)
		instructions := cost.OrdinaryInstructions(form)
		if !cost.WorthTolerating(instructions, cost.OrdinaryInstructions(f.Kernel)) {
			continue
		}
		if missed < bestMissed || missed == bestMissed && instructions < bestCost {
			best, bestMissed, bestCost = form, missed, instructions
		}
		// A stand-in also keeps the arithmetic from underflowing, which is slow on Intel's cores.
		if missed == 0 && slices.ContainsFunc(classes, func(c *class) bool { return c.isTail && f.vanishes(c.results) }) {
			break
		}
	}
	return best
}

// flattenedFor flattens the rare paths of one sample after another, as far as that pays. It returns how many still take one.
func (f function) flattenedFor(k *ir.Kernel, samples [][]uint64) (form *ir.Kernel, missed int) {
	ordinary := cost.OrdinaryInstructions(f.Kernel)
	for _, operands := range samples {
		if flat := flattenFor(k, operands, f.typical); flat != k && cost.WorthTolerating(cost.OrdinaryInstructions(flat), ordinary) {
			k = flat
		}
	}
	for _, operands := range samples {
		if isRare(k, operands) {
			missed++
		}
	}
	return k, missed
}

// flattenFor returns a kernel in which the samples take no rare path.
func flattenFor(k *ir.Kernel, samples ...[]uint64) *ir.Kernel {
	// A path that lay within a flattened one is then met by every lane, so this may take several rounds.
	for {
		var taken []*ir.Node
		for _, operands := range samples {
			taken = append(taken, k.RarePathsOf(operands)...)
		}
		if taken == nil {
			return k
		}
		k = k.FlattenIf(func(cond *ir.Node) bool { return slices.Contains(taken, cond) })
	}
}

// WithoutForms returns the path that the general loop takes through a kernel, on vectors that have all the common values.
func WithoutForms(k *ir.Kernel) *ir.Kernel {
	f, _ := newFunction(k)
	return flattenFor(k, f.commonOperands()...)
}
