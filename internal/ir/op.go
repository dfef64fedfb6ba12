// Package ir is the operation set in which every function is written.
//
// A definition is ordinary Go that calls [Add], [FMA], [Lookup] and the rest on
// [Float], [Int] and [Mask] values, each of which stands for one lane. Running it
// records a [Graph], which the back ends translate. Every operation has one right
// answer, given by [Kernel.Eval], so all back ends agree.
//
// Two things are left open, because machines differ on them: the bits of a NaN
// that arithmetic makes, and the result of an operation outside its stated domain.
// Eval tracks both, and the tests fail a definition that lets either reach an output.
package ir

// Op is an operation.
type Op uint8

// The operations that every back end has.
const (
	OpConst Op = iota // the bits Imm
	OpLoad            // part Imm of an element of Param
	OpStore

	OpAdd
	OpSub
	OpMul
	OpDiv
	OpSqrt
	OpFMA
	OpRound // to a whole number, in mode Imm
	OpLess
	OpLessEq
	OpEqual

	OpIAdd
	OpISub
	OpShl // by Imm, as are the other shifts
	OpShr
	OpILess
	OpIEqual

	OpAnd // on integers or masks, as are Or, Xor and AndNot
	OpOr
	OpXor
	OpAndNot
	OpNot // on masks
	OpSelect
	OpBitcast
	OpResize // to the other width
	OpLookup // entry Args[0] of Table

	OpRare    // see [Node.Branch]
	OpLoop    // see [Node.Loop]
	OpLoopVar // state variable number Imm
	OpExit    // see [Kernel.Ordinary]
	OpResult  // result Imm of an OpRare or OpLoop

	// The operations that [Expand] can write in terms of those above.

	OpNeg
	OpAbs
	OpCopysign
	OpMin
	OpMax
	OpExtreme // the Extreme Imm
	OpUnordered
	OpDirected // the arithmetic operation Base, rounded in mode Imm
	OpScale
	OpScaleNormal // see [Step.Scale]
	OpExponent
	OpMantissa
	OpToInt
	OpToFloat
	OpFromFloat16
	OpToFloat16 // in mode Imm
	OpSar
	OpULess
	OpAnyBits
	OpIMin
	OpIMax

	// OpTarget is the first number that a back end may use for operations of its own.
	OpTarget
)
