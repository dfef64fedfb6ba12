package arm64

import (
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// opPermuteBytes gives the bytes of its first operand that those of its second name, and zero for any past the end.
var opPermuteBytes = ir.NewOp(ir.Operation{Name: "permutebytes", Result: ir.KindInt, Operands: twoInts})

// fixedShuffles need no vector of indexes.
var fixedShuffles = []struct {
	words  [4]int
	opcode *Opcode
}{
	{[4]int{0, 2, 4, 6}, uzp1.of(ir.W32)}, {[4]int{1, 3, 5, 7}, uzp2.of(ir.W32)},
	{[4]int{0, 4, 1, 5}, zip1.of(ir.W32)}, {[4]int{2, 6, 3, 7}, zip2.of(ir.W32)},
	{[4]int{0, 1, 4, 5}, zip1.of(ir.W64)}, {[4]int{2, 3, 6, 7}, zip2.of(ir.W64)},
}

// fixedShuffle returns the one instruction that makes a shuffle, or nil.
func fixedShuffle(words vector.Words) *Opcode {
	for _, s := range fixedShuffles {
		if words.Matches(func(i int) int { return s.words[i] }) {
			return s.opcode
		}
	}
	return nil
}

// lowerShuffle writes any other shuffle as a look-up in each operand.
func lowerShuffle(n *ir.Node) *ir.Node {
	words := vector.WordsOf(n)
	if fixedShuffle(words) != nil {
		return nil
	}
	lookUp := func(x *ir.Node, words vector.Words) ir.Int {
		bytes := make([]byte, 16)
		for i := range bytes {
			bytes[i] = byte(words[i/4]*4 + i%4) // which for AnyWord is past the end
		}
		if x.Kind == ir.KindFloat {
			x = ir.Bits(ir.Float{Node: x}).Node
		}
		return ir.Int{Node: ir.Build(opPermuteBytes, ir.KindInt, x, vector.Constant(n, ir.Table(bytes)))}
	}
	first, second, _ := words.Split()
	var result ir.Int
	switch a, b := n.Args[0], n.Args[1]; {
	case a == b:
		result = lookUp(a, first)
	case vector.IsZero(a):
		result = lookUp(b, second)
	default:
		result = ir.Or(lookUp(a, first), lookUp(b, second))
	}
	if n.Kind == ir.KindFloat {
		return ir.FromBits(result).Node
	}
	return result.Node
}
