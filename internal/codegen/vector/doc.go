// Package vector compiles kernels for SIMD machines. It lays out the loops, interleaves vectors,
// schedules, and allocates registers. A [Machine] only picks instructions and lists them.
//
// A kernel gets two loops. The block loop takes several vectors a step, and has no rare path: if a
// lane needs one, it leaves. The general loop takes one vector a step, with every rare path, until
// vectors are ordinary again. It also takes what is left at the end. Kernels on rows (rows.go) and
// folds (fold.go) have loops of their own. passes.go lists every pass of the compiler.
package vector
