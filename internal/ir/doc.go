// Package ir is the operation set in which every function is written.
//
// A definition is ordinary Go that calls [Add], [FMA], [Lookup] and the rest on [Float], [Int]
// and [Mask] values, each of which stands for one lane of a vector. [Trace] runs it and records
// a [Kernel], which passes rewrite and back ends translate. Every operation has one right
// answer, given by the interpreter [Kernel.Eval], so all back ends agree.
//
// Two things are left open, because machines differ on them: the bits of a NaN that arithmetic
// makes, and the result of an operation outside its stated domain. The interpreter tracks both,
// and the tests fail a definition that lets either reach an output.
package ir
