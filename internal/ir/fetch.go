package ir

import "math/bits"

// OpFetch reads memory whose size only the caller of the kernel knows: see [Fetch].
// So only kernels that are made at run time have it, and the interpreter does not.
var OpFetch = NewOp(Operation{
	Name: "fetch", Result: KindInt, Operands: []Kind{KindInt, KindMask, KindInt}, Resizes: true, Attributes: HasShift, Latency: 20,
})

// LeastFetchedBytes is how many bytes must be readable at the address of a [Fetch], however short its table is.
// Vector machines fetch a whole lane, around an entry that is narrower.
const LeastFetchedBytes = 8

// Fetch reads entry i of a table, in the lanes where the mask is true. There, i must lie in the table, and the
// low bytes of the result are the entry. Its other bits are open. Where the mask is false, nothing is read.
//
// The address must be a scalar parameter. An entry has the given size: a power of two, up to that of i.
func Fetch(address Int, size int, i Int, where Mask) Int {
	attrs := Attrs{Op: OpFetch, Shift: bits.TrailingZeros(uint(size))}
	return Int{BuildWith(attrs, KindInt, i.Node, resize(where.Node, i.Width), address.Node)}
}
