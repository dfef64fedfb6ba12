package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// Words describes a shuffle. For each 32-bit word of the result it has the number
// of a word of the operands, counted through the first and then the second, or else AnyWord.
type Words []int

// AnyWord stands for a word whose value does not matter.
const AnyWord = -1

// AnyWords returns so many of AnyWord.
func AnyWords(count int) Words { return slices.Repeat(Words{AnyWord}, count) }

// WordsOf returns those of an OpShuffle.
func WordsOf(n *ir.Node) Words {
	words := make(Words, len(n.Table))
	for i := range words {
		words[i] = int(int8(n.Table[i]))
	}
	return words
}

// Matches reports whether every word that matters is the one that want gives for its position.
func (words Words) Matches(want func(i int) int) bool {
	for i, w := range words {
		if w != AnyWord && w != want(i) {
			return false
		}
	}
	return true
}

// Split returns the shuffles that move the words of each operand to their places, and the one that then blends those.
func (words Words) Split() (first, second, blend Words) {
	count := len(words)
	first, second, blend = AnyWords(count), AnyWords(count), AnyWords(count)
	for i, w := range words {
		if w >= count {
			second[i], blend[i] = w-count, count+i
		} else if w != AnyWord {
			first[i], blend[i] = w, i
		}
	}
	return first, second, blend
}

// Indexes returns the words as a vector.
func (words Words) Indexes() ir.Table {
	return Lanes(ir.W32, 4*len(words), func(i int) int { return max(words[i], 0) })
}

// Shuffle returns the given words of a and b. In an OpShuffle that needs only one vector, that is both operands.
func Shuffle(a, b *ir.Node, words Words) *ir.Node {
	first, second, _ := words.Split()
	switch {
	case slices.Max(second) == AnyWord:
		b = a
	case slices.Max(first) == AnyWord:
		a, words = b, second
	}
	if words.Matches(func(i int) int { return i }) || a == b && a.Op == ir.OpConst {
		return a
	}
	table := make([]byte, len(words))
	for i, w := range words {
		if table[i] = byte(w); a == b && w != AnyWord {
			table[i] = byte(w % len(words))
		}
	}
	return ir.BuildWith(ir.Attrs{Op: OpShuffle, Table: ir.Table(table)}, a.Kind, a, b)
}

// A lane is one of a vector's.
type lane struct {
	vector *ir.Node
	number int
}

// lanesOf returns the lanes of some vectors, in order.
func (t *Target) lanesOf(vectors ...*ir.Node) (lanes []lane) {
	for _, v := range vectors {
		for i := range t.Lanes(v.Width) {
			lanes = append(lanes, lane{v, i})
		}
	}
	return lanes
}

// assemble returns the vector that starts with the given lanes. It shuffles in one of their vectors after another.
func (t *Target) assemble(lanes []lane) *ir.Node {
	var sources []*ir.Node
	for _, l := range lanes {
		if !slices.Contains(sources, l.vector) {
			sources = append(sources, l.vector)
		}
	}
	count, perLane := t.Bytes/4, sources[0].Width.Bytes()/4
	// place notes where the words that come from a vector are, given the number of its own first word.
	place := func(words Words, source *ir.Node, firstWord int) {
		for i := range perLane * len(lanes) {
			if l := lanes[i/perLane]; l.vector == source && source.Op == ir.OpConst {
				words[i] = firstWord + i // all its lanes are alike, and this one is the cheapest to take
			} else if l.vector == source {
				words[i] = firstWord + l.number*perLane + i%perLane
			}
		}
	}
	result, words := sources[0], AnyWords(count)
	place(words, result, 0)
	for _, source := range sources[1:] {
		place(words, source, count)
		result = Shuffle(result, source, words)
		for i, w := range words {
			if w != AnyWord {
				words[i] = i
			}
		}
	}
	return Shuffle(result, result, words)
}
