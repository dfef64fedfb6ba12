package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// access returns a load or store like n, of the vector that starts so many parts after the pointer.
func (v *vectorizer) access(n *ir.Node, offset int, stored ...*ir.Node) *ir.Node {
	attrs := n.Attrs
	attrs.Offset = offset
	return v.graph.Add(attrs, stored...)
}

// load returns vector i of the load n.
func (v *vectorizer) load(n *ir.Node, i int) *ir.Node {
	lanes := v.target.Lanes(n.Width)
	switch p := v.kernel.Params[n.Param]; {
	case p.Scalar:
		return v.splat(n, n.Offset)
	case v.paired:
		return v.loadPaired(n, i&^1*lanes, i%2)
	case p.Elem.Parts() == 2:
		return v.loadComplex(n, i*lanes)
	}
	return v.access(n, n.Offset+i*lanes)
}

// loadComplex returns one part of the vector's worth of complex numbers that starts at an element.
func (v *vectorizer) loadComplex(n *ir.Node, element int) *ir.Node {
	first, second := v.access(n, 2*element), v.access(n, 2*element+v.target.Lanes(n.Width))
	switch {
	case !v.granular:
		return pick(OpUnzip, n.Offset, first, second)
	case n.Width == ir.W64:
		return pick(OpZipGranules, n.Offset, first, second)
	}
	// Each granule takes two parts from that of the first vector, and two from that of the second.
	words := make(Words, v.target.Lanes(ir.W32))
	for i := range words {
		words[i] = i%4/2*len(words) + i&^3 + i%2*2 + n.Offset
	}
	return Shuffle(first, second, words)
}

// inAnyOrder reports whether a kernel's complex numbers can be taken apart, and put together again, within each granule.
// That changes their order among the lanes, so nothing else that it loads or stores may differ from lane to lane.
// A kernel that does no arithmetic is left to [vectorizer.zip].
func inAnyOrder(k *ir.Kernel, t *Target) bool {
	packed := k.Columns > 0 && k.Columns < t.narrowestLanes(k)
	return k.Has(ir.OpAdd, ir.OpSub, ir.OpMul) && !slices.ContainsFunc(k.Slices(), func(p ir.Param) bool {
		if p.Extent == ir.EachRow {
			return packed || p.Output
		}
		return p.Elem.Parts() != 2 || p.Elem != k.Params[0].Elem
	})
}

// splat returns the vector whose every lane holds the element at an offset, of the parameter that n loads.
func (v *vectorizer) splat(n *ir.Node, offset int) *ir.Node {
	attrs := n.Attrs
	attrs.Op, attrs.Offset = OpSplat, offset
	repeats, spare := v.graph.Add(attrs), int(n.Width)-8*n.Size
	// Of an element that is narrower than its lane, keep the topmost copy.
	switch {
	case spare == 0:
		return repeats
	case v.kernel.Params[n.Param].Elem.Signed():
		return ir.Sar(ir.Int{Node: repeats}, spare).Node
	}
	return ir.Shr(ir.Int{Node: repeats}, spare).Node
}

// store returns vector i of the store n.
func (v *vectorizer) store(n *ir.Node, i int) *ir.Node {
	lanes, values := v.target.Lanes(n.Width), v.vectors[n.Args[0].ID]
	switch {
	case v.paired:
		return v.storePaired(n, i&^1*lanes, values[i&^1], values[i|1])
	case v.kernel.Params[n.Param].Elem.Parts() == 2:
		return v.storeComplex(n, i, i*lanes)
	}
	return v.access(n, i*lanes, values[i])
}

// storeComplex returns vector i of a store of complex numbers, which start at the given element.
// The store of the real parts writes the first half of those numbers, and that of the imaginary parts the second.
func (v *vectorizer) storeComplex(n *ir.Node, i, element int) *ir.Node {
	half := n.Offset
	parts := v.kernel.Stores[slices.Index(v.kernel.Stores, n)-half:]
	re, im := v.vectors[parts[0].Args[0].ID][i], v.vectors[parts[1].Args[0].ID][i]
	return v.access(n, 2*element+half*v.target.Lanes(n.Width), v.zip(half, re, im))
}

// zip returns one half of some complex numbers. Those that are only conjugated need not be taken apart.
func (v *vectorizer) zip(half int, re, im *ir.Node) *ir.Node {
	if v.granular {
		return pick(OpZipGranules, half, re, im)
	}
	isPart := func(n *ir.Node, part int) bool {
		return n.Op == OpUnzip && n.Index == part && slices.Equal(n.Args, re.Args)
	}
	if isPart(re, 0) && im.Op == ir.OpNeg && isPart(im.Args[0], 1) {
		signs := Constant(re, Repeat(ir.NewTable(re.Width, 0, re.Width.SignBit()), v.target.Bytes))
		return ir.FromBits(ir.Xor(ir.Bits(ir.Float{Node: re.Args[half]}), ir.Int{Node: signs})).Node
	}
	return pick(OpZip, half, re, im)
}

// inPairs reports whether the kernel can take its elements two to a 32-bit word: the even ones in
// one vector and the odd ones in the next, which needs no shuffle. All its slices must have 16-bit
// elements, which it takes apart by integer operations.
func inPairs(k *ir.Kernel) bool {
	return !slices.ContainsFunc(k.Slices(), func(p ir.Param) bool { return !p.Elem.Half() && p.Extent != ir.EachRow }) &&
		!slices.ContainsFunc(k.Live(), func(n *ir.Node) bool {
			return n.Op == ir.OpFromFloat16 || n.Op == ir.OpToFloat16 || n.Op == ir.OpRare || n.Width == ir.W64
		})
}

// loadPaired returns the even or the odd ones of two vectors' worth of 16-bit elements.
func (v *vectorizer) loadPaired(n *ir.Node, offset, odd int) *ir.Node {
	attrs := n.Attrs
	attrs.Offset, attrs.Size = offset, 4
	words := ir.Int{Node: v.graph.Add(attrs)}
	if odd == 0 {
		return ir.And(words, 0xFFFF).Node
	}
	return ir.Shr(words, 16).Node
}

func (v *vectorizer) storePaired(n *ir.Node, offset int, even, odd *ir.Node) *ir.Node {
	attrs := n.Attrs
	attrs.Offset, attrs.Size = offset, 4
	return v.graph.Add(attrs, ir.Or(ir.Int{Node: even}, ir.Shl(ir.Int{Node: odd}, 16)).Node)
}
