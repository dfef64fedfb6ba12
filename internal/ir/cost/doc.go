// Package cost holds every estimate of speed on which the compiler, or the runner of formulas, bases
// a choice. None of them can change a result. The weights were fitted to the times of the
// catalog's kernels on Zen 5, unless their comments say otherwise.
package cost
