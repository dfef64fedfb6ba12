// Package examples holds whole formulas, written with package expr. Each is a Program, which runs on all cores by its
// Run method, on a GPU by gpu.Run, or on the faster by gpu.Auto. Each is also meant to be copied and changed, so it needs
// nothing from another file, and its comment says what it gives for huge, tiny, infinite and missing values.
//
// Some are plain Go functions, from which devmathgen writes the step. A copy of one needs "go generate".
package examples

//go:generate go run ../cmd/devmathgen
