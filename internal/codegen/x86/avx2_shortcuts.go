package x86

import (
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// AVX2 compares only signed integers, has few operations on 64-bit ones, and has none on exponents. The rules
// here write some cases in fewer instructions than the general lowering does. Each returns nil if it cannot.

var (
	oneInt, twoInts = []ir.Kind{ir.KindInt}, []ir.Kind{ir.KindInt, ir.KindInt}

	// These work on each 32-bit word, or each 16 bits, whatever the width of the lanes.
	opMaxSignedWords = ir.NewOp(ir.Operation{Name: "maxsignedwords", Result: ir.KindInt, Operands: twoInts})
	opMinSignedWords = ir.NewOp(ir.Operation{Name: "minsignedwords", Result: ir.KindInt, Operands: twoInts})
	opShlHalfWords   = ir.NewOp(ir.Operation{Name: "shlhalfwords", Result: ir.KindInt, Operands: oneInt, Attributes: ir.HasShift})
	// opGreaterBits gives all ones where its first operand is the greater, and elsewhere zero.
	opGreaterBits = ir.NewOp(ir.Operation{Name: "greaterbits", Result: ir.KindInt, Operands: twoInts})
	// opLoadRecordsByByte is vector.OpLoadRecords for offsets that are one byte of each lane: that whose lowest bit is Shift.
	opLoadRecordsByByte = ir.NewOp(ir.Operation{Name: "loadrecordsbybyte", Result: ir.KindFloat, Operands: oneInt,
		Attributes: ir.HasIndex | ir.HasTable | ir.HasShift, Latency: vector.OpLoadRecords.Latency()})
)

// shortcutForm returns the instruction for one of those operations, if it is a plain one.
func shortcutForm(n *ir.Node) (f form, ok bool) {
	switch n.Op {
	case opMaxSignedWords:
		f = form{name: "VPMAXSD", commutative: true}
	case opMinSignedWords:
		f = form{name: "VPMINSD", commutative: true}
	case opShlHalfWords:
		f = form{name: "VPSLLW", immediates: []int{n.Shift}}
	case opGreaterBits:
		f = form{name: "VPCMPGT%"}
	}
	return f, f.name != ""
}

func lowerVectorsAVX2(n *ir.Node) *ir.Node {
	if shorter := shortcut(n); shorter != nil {
		return shorter
	}
	return lowerAVX2(n)
}

func shortcut(n *ir.Node) *ir.Node {
	switch {
	case n.Op == ir.OpULess && n.Args[1].Op == ir.OpConst:
		return lowerLimitTest(ir.Int{Node: n.Args[0]}, ir.Int{Node: n.Args[1]})
	case n.Op == ir.OpNot && n.Args[0].Op == ir.OpILess:
		return negatedLess(n.Args[0])
	case n.Op == ir.OpSar && n.Shift == 63:
		return ir.Build(opGreaterBits, ir.KindInt, n.Graph.Const(n.Type, 0), n.Args[0])
	case n.Op == ir.OpIMin && n.Width == ir.W64 && max(upperBound(n.Args[0]), upperBound(n.Args[1])) < 1<<31:
		return ir.Build(opMinSignedWords, ir.KindInt, n.Args...)
	case n.Op == ir.OpNormalExponent:
		return normalExponent(ir.Float{Node: n.Args[0]}).Node
	case n.Op == ir.OpXor && n.Kind == ir.KindInt:
		return joinSigns(n)
	case n.Op == vector.OpLoadRecords:
		return cheaperOffsets(n)
	}
	return nil
}

// lowerLimitTest lowers an unsigned comparison with a constant.
func lowerLimitTest(value, limit ir.Int) *ir.Node {
	w := value.Width
	if limit.Bits < w.SignBit() && upperBound(value.Node) < w.SignBit() {
		return ir.ILess(value, limit).Node
	}
	if flipped := flipSign(value.Node); flipped != nil {
		return ir.ILess(ir.Int{Node: flipped}, limit.Bits^w.SignBit()).Node
	}
	return nil
}

// flipSign returns n with its sign bit flipped, if that takes only other constants. Of a
// maximum of 64-bit lanes it gives just the upper words, as no test looks at the lower ones.
func flipSign(n *ir.Node) *ir.Node {
	switch {
	case (n.Op == ir.OpIAdd || n.Op == ir.OpISub) && n.Args[1].Op == ir.OpConst:
		return n.Graph.Add(n.Attrs, n.Args[0], n.Graph.Const(n.Type, n.Args[1].Bits^n.Width.SignBit()))
	case n.Op == vector.OpMaxWords:
		if a, b := flipSign(n.Args[0]), flipSign(n.Args[1]); a != nil && b != nil {
			return ir.Build(opMaxSignedWords, ir.KindInt, a, b)
		}
	}
	return nil
}

// negatedLess returns the opposite of a signed comparison with a constant.
func negatedLess(less *ir.Node) *ir.Node {
	a, b, least := ir.Int{Node: less.Args[0]}, ir.Int{Node: less.Args[1]}, less.Width.SignBit()
	switch {
	case b.Op == ir.OpConst && b.Bits != least:
		return ir.ILess(b.Bits-1, a).Node
	case a.Op == ir.OpConst && a.Bits != least-1:
		return ir.ILess(b, a.Bits+1).Node
	}
	return nil
}

// upperBound returns a number that n, taken as unsigned, plainly does not exceed.
func upperBound(n *ir.Node) uint64 {
	all := 2*n.Width.SignBit() - 1
	switch {
	case n.Op == ir.OpConst:
		return n.Bits
	case n.Op == ir.OpBitcast:
		return upperBound(n.Args[0])
	case n.Op == ir.OpAnd && n.Args[1].Op == ir.OpConst:
		return n.Args[1].Bits
	case n.Op == ir.OpShr:
		return all >> n.Shift
	case n.Op == vector.OpMaxWords:
		return max(upperBound(n.Args[0]), upperBound(n.Args[1])) | all>>32
	}
	return all
}

// normalExponent puts the sign and the exponent field into the last places of a float. Setting the
// place of the sign, as part of that float, spares clearing it first.
func normalExponent(x ir.Float) ir.Float {
	w := x.Width
	base := ir.Pow2(w.FractionBits()) + float64(w.SignBit()>>w.FractionBits())
	return ir.Sub(ir.FromBits(ir.Or(ir.Shr(ir.Bits(x), w.FractionBits()), w.Bits(base))), base+float64(w.MaxExp()))
}

// joinSigns turns (v ^ a&c) ^ b&c, which flips a sign twice, into v ^ (a^b)&c.
func joinSigns(n *ir.Node) *ir.Node {
	inner, second := n.Args[0], n.Args[1]
	if inner.Op != ir.OpXor || second.Op != ir.OpAnd || inner.Args[1].Op != ir.OpAnd || inner.Args[1].Args[1] != second.Args[1] {
		return nil
	}
	both := ir.Xor(ir.Int{Node: inner.Args[1].Args[0]}, ir.Int{Node: second.Args[0]})
	return ir.Xor(ir.Int{Node: inner.Args[0]}, ir.And(both, ir.Int{Node: second.Args[1]})).Node
}

// cheaperOffsets shortens the way from an index to the offset of its record, which is a shift and a mask. Where the
// offset fits a byte, reading only that does the masking. Otherwise the shift joins one that made the index.
func cheaperOffsets(n *ir.Node) *ir.Node {
	const recordShift = 4
	masked := n.Args[0]
	if masked.Op != ir.OpAnd || masked.Args[0].Op != ir.OpShl || masked.Args[0].Shift != recordShift {
		return nil
	}
	index, mask := masked.Args[0].Args[0], masked.Args[1]
	byByte := func(offsets *ir.Node, lowestBit int) *ir.Node {
		return ir.BuildWith(ir.Attrs{Op: opLoadRecordsByByte, Index: n.Index, Table: n.Table, Shift: lowestBit}, ir.KindFloat, offsets)
	}
	switch fitsByte := mask.Bits == 0xf0; {
	case fitsByte && index.Op == ir.OpShr && index.Shift%16 == 0:
		return byByte(ir.BuildWith(ir.Attrs{Op: opShlHalfWords, Shift: recordShift}, ir.KindInt, index.Args[0]), index.Shift)
	case fitsByte:
		return byByte(masked.Args[0], 0)
	case index.Op == ir.OpShr && index.Shift >= recordShift:
		return n.Graph.Add(n.Attrs, ir.And(ir.Shr(ir.Int{Node: index.Args[0]}, index.Shift-recordShift), ir.Int{Node: mask}).Node)
	}
	return nil
}
