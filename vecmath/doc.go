// Package vecmath applies math functions to slices, with SIMD instructions.
//
// # The same bits everywhere
//
// A result depends only on the function, the type and that element's inputs: not on the
// processor, the position in the slice, the neighbours or the length. Subnormals are never
// flushed, and every NaN that a function computes is the positive quiet NaN with no payload.
// A random number depends only on the seed and on its own number: see [RandomBits].
//
// # Slices
//
// Outputs come first. All slices of a call have one length. Inputs may overlap each other, and
// an output may be one of the inputs. A function panics, before it writes anything, if the lengths
// differ, an output overlaps another slice in any other way, or a rounding mode is unknown.
//
// No function allocates or starts a goroutine, and all are safe for concurrent use. A 16-bit function
// of one argument that is much used may fill a table of its results, once, in 128 KiB of static memory.
//
// # Error
//
// Each function states its error in units in the last place (ULP) of the exact result.
// The bound holds for all inputs. Special cases follow Annexes F and G of C23.
package vecmath

// Revision names the bits that the functions return: programs with the same
// Revision get the same results. A release that changes any result raises it.
const Revision = 3
