// Package defs holds all the mathematics: each function, written once in the operations of package ir.
//
// A method of [Catalog] that calls define adds a function. After go generate it has kernels for every back end,
// public wrappers, documentation, tests and benchmarks. Start reading at exp.go.
//
// # Reading a definition
//
// A body runs once for each type, and records operations on one lane. Select computes both of its
// sides. Rare is a Select whose first side is skipped unless some lane needs it, so most bodies have
// three parts: a rare step that brings unusual inputs into range, the method itself, and a rare
// step that gives those inputs their results. ByWidth(w, a, b) is a for float32 and b for float64.
//
// Constants and polynomials are recipes of package fit. A word is one float, and a double word is the
// unevaluated sum of two. A binade is the interval between neighbouring powers of two.
//
// # Reading an error budget
//
// A budget lists the sources of error, in ULP of the result, at the input where their sum is largest.
// A rounding counts with half a last place of its own value, times its effect on the result. A fit counts
// with its largest error anywhere, which internal/fit/results.txt has, but a line that ends in "there"
// gives the share at that input. Lines after the total are other totals, for the cases that they name;
// a dash stands for one that is no larger.
//
// The input is found by a search, so a budget explains a bound and does not prove it. A test holds
// each total between the measured error and the bound. This prints the parts of one:
//
//	go run ./internal/check/accuracy budget -run Exp
package defs
