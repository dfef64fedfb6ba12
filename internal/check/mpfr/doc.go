// Package mpfr evaluates formulas in high precision. It is the oracle of the accuracy tool and
// the source of every coefficient. All but [Require] needs cgo, libmpfr, libmpc and the build tag mpfr.
//
// A formula is a Go expression. It has numbers, pi, inf, nan, minnormal, its variables, + - * /,
// comparisons (which give 0 or 1), and calls. A call is when(condition, a, b), one of those in the
// maps composites and inFormat, or any MPFR function of real arguments, without its prefix.
// Those in complexFunctions and complexOperations take the parts of their arguments, and give two values.
package mpfr
