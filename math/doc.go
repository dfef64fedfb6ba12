// Package math takes the place of the standard package of that name: change the import path, and
// nothing else. Its results are the same bits on every machine, those of packages vecmath and
// generic, except that a NaN may be any NaN.
//
// They differ from the standard package's in the last places, so tests with golden digits will change.
//
// The special cases are those that the standard package documents. Errors are in units in the
// last place (ULP), and their bounds hold for all inputs.
//
// Go may still fuse the caller's own x*y+z on some machines. Write float64(x*y)+z to forbid that.
package math
