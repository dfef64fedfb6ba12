// Package examples holds whole formulas, written with package expr. Each is a Program, which
// runs on all cores by its Run method, on a GPU by gpu.Run, or on the faster by gpu.Auto.
package examples
