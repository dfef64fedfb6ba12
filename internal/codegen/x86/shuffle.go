package x86

import (
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// withinGranules returns the VSHUFPS that makes a shuffle, if there is one. In every granule alike,
// that takes two words from the first operand's granule and then two from the second's.
func withinGranules(words vector.Words) (form, bool) {
	control := 0 // two bits for each word of a granule
	for i, w := range words {
		if w != vector.AnyWord {
			control |= w % 4 << (i % 4 * 2)
		}
	}
	ofOne := func(i int) int { return i&^3 + control>>(i%4*2)&3 } // where both operands are the same vector
	fits := words.Matches(ofOne) || words.Matches(func(i int) int { return i%4/2*len(words) + ofOne(i) })
	return form{name: "VSHUFPS", immediates: []int{control}}, fits
}

// shiftsWordsUp reports whether a shuffle moves the low word of each 64 bits up, and puts zero in its place.
func shiftsWordsUp(n *ir.Node) bool {
	words := vector.WordsOf(n)
	return vector.IsZero(n.Args[0]) && words.Matches(func(i int) int { return i + i%2*(len(words)-1) })
}

func (m *machine) shiftWordsUp(n *ir.Node) vector.Selection {
	return m.plain(form{name: "VPSLL%", immediates: []int{32}}, ir.W64, n.Args[1])
}

// immediateShuffle returns the AVX2 instruction that makes a shuffle with no vector of indexes, if there is one.
func immediateShuffle(words vector.Words) (form, bool) {
	// The immediates, if there are any: a bit for each word that comes from the
	// second operand, and four for each granule that say which of the operands' it is.
	fromSecond, granules := 0, 0
	for i, w := range words {
		if w != vector.AnyWord {
			fromSecond, granules = fromSecond|w/8<<i, granules|w/4<<(i/4*4)
		}
	}
	switch {
	case words.Matches(func(i int) int { return i + fromSecond>>i&1*8 }):
		return form{name: "VBLENDPS", immediates: []int{fromSecond}}, true
	case words.Matches(func(i int) int { return i%4 + granules>>(i/4*4)&3*4 }):
		return form{name: "VPERM2F128", immediates: []int{granules}}, true
	}
	return withinGranules(words)
}

// lowerShuffleAVX2 writes any other shuffle as permutes of one vector, and a blend.
func lowerShuffleAVX2(n *ir.Node) *ir.Node {
	words := vector.WordsOf(n)
	if _, ok := immediateShuffle(words); ok || shiftsWordsUp(n) {
		return nil
	}
	permuted := func(x *ir.Node, words vector.Words) *ir.Node {
		if words.Matches(func(i int) int { return i }) || x.Op == ir.OpConst {
			return x
		}
		return ir.Build(opPermuteWords, n.Kind, vector.Constant(n, words.Indexes()), x)
	}

	// If no word is wanted from the same place in both operands, blending first leaves only one permute.
	blend, places := vector.AnyWords(8), vector.AnyWords(8)
	clash := false
	for i, w := range words {
		if w != vector.AnyWord {
			clash = clash || blend[w%8] != vector.AnyWord && blend[w%8] != w
			blend[w%8], places[i] = w, w%8
		}
	}
	if !clash {
		return permuted(vector.Shuffle(n.Args[0], n.Args[1], blend), places)
	}
	first, second, choice := words.Split()
	return vector.Shuffle(permuted(n.Args[0], first), permuted(n.Args[1], second), choice)
}

func (m avx512) shuffle(n *ir.Node) vector.Selection {
	words := vector.WordsOf(n)
	if shiftsWordsUp(n) {
		return m.shiftWordsUp(n)
	}
	// These work on words, so they could not broadcast a 64-bit constant.
	if f, ok := withinGranules(words); ok {
		s := m.plain(f, ir.W32, n.Args...)
		s.Memory = nil
		return s
	}
	indexes := vector.Constant(n, words.Indexes())
	if n.Args[0] == n.Args[1] {
		s := m.plain(form{name: "VPERMPS"}, ir.W32, indexes, n.Args[0])
		s.Memory = nil
		return s
	}
	return m.permute(ir.W32, indexes, n.Args[0], n.Args[1])
}
