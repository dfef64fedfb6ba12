// Package cost holds the estimates of speed on which the compiler and the runners of formulas base
// their choices. None of them can change a result. The weights were fitted to the times of the
// catalog's kernels on Zen 5, unless their comments say otherwise.
package cost
