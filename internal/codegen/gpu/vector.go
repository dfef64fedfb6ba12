package gpu

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// An element is the lanes of its parts: one, or two if it is complex.
type element []value

// A vector is neighbouring elements of an array, in registers as they are in memory: narrow ones share a word.
// A vector of one element has its lanes as its words, and stands for any number of that element.
type vector struct {
	elem  ir.Elem
	count int
	words []value
}

func single(e ir.Elem, parts ...value) vector { return vector{e, 1, parts} }

// isPacked reports whether several elements share a word.
func (v vector) isPacked() bool { return v.count > 1 && v.elem.PartSize() < 4 }

// newVector returns a vector of new variables that all hold one element.
func (t *thread) newVector(e ir.Elem, count int, bits uint64) vector {
	v, words := vector{elem: e, count: count}, count*e.Parts()
	if v.isPacked() {
		words = ceilDiv(count*e.Size(), 4)
		for shift := 8 * e.Size(); shift < 32; shift *= 2 {
			bits |= bits << shift
		}
	}
	for range words {
		v.words = append(v.words, t.variable(t.constant(e.Lane(), bits)))
	}
	return v
}

// padding returns a vector that stands in for elements past the end of a row, and leads into no rare path.
func (t *thread) padding(e ir.Elem, count int) vector {
	return t.newVector(e, count, e.Padding())
}

// copyOf returns a vector of new variables.
func (t *thread) copyOf(v vector) vector {
	v.words = t.variables(v.words)
	return v
}

// elementOf returns element i of a vector, as a load of it alone would.
func (t *thread) elementOf(v vector, i int) element {
	if i %= v.count; !v.isPacked() {
		return v.words[i*v.elem.Parts():][:v.elem.Parts()]
	}
	size := 8 * v.elem.Size()
	word, below := v.words[i*size/32], i*size%32
	if v.elem.Signed() {
		return element{t.shift(ir.OpSar, t.shift(ir.OpShl, word, 32-size-below), 32-size)}
	}
	lane := t.and(t.shiftRight(word, below), t.int32(1<<size-1))
	if size == 16 && below == 16 {
		t.upperHalfOf[lane] = word
	}
	return element{lane}
}

// pack returns the vector of some elements. It ignores any bits of a lane that its type has no room for.
func (t *thread) pack(e ir.Elem, elements []element) vector {
	v := vector{e, len(elements), slices.Concat(elements...)}
	// Neighbours merge in pairs, until they fill a word.
	for size := 8 * e.Size(); v.isPacked() && size < 32 && len(v.words) > 1; size *= 2 {
		var merged []value
		for pair := range slices.Chunk(v.words, 2) {
			merged = append(merged, t.merge(pair[0], pair[1], size))
		}
		v.words = merged
	}
	return v
}

// merge returns the low so many bits of one lane, and above them those of another.
func (t *thread) merge(low, high value, bits int) value {
	a, isNarrowed := t.narrowings[low]
	if b := t.narrowings[high]; isNarrowed && a.op == b.op && bits == 16 {
		return t.define(int32Type, t.dialect.narrowPair[a.op], on(a.from, b.from))
	}
	return t.define(int32Type, t.dialect.merge, statement{operands: []value{low, high}, n: bits})
}

// toLane converts what a kernel stores to the lane of an element's part.
func (t *thread) toLane(v value, e ir.Elem) value {
	return t.bitcast(t.resize(v, e.Width()), e.Lane().Kind)
}

// fromLane converts the lane of an element's part to what a kernel loads.
func (t *thread) fromLane(v value, e ir.Elem, loaded ir.Type) value {
	if v.Width < loaded.Width && e.Unsigned() {
		return t.zeroExtend(v)
	}
	return t.bitcast(t.resize(v, loaded.Width), loaded.Kind)
}

// loadVector sets a vector to the elements at so many bytes after an address, if cond is true.
func (t *thread) loadVector(cond value, v vector, address value, offset int) {
	if v.count > 1 && len(v.words) > 1 {
		t.emit(cond, t.dialect.loadVector, statement{result: v.words[0], list: v.words, operands: []value{address}, n: offset})
		return
	}
	for i, word := range v.words {
		t.loadInto(cond, word, v.placeOfWord(i, address, offset))
	}
}

// storeVector is the reverse of loadVector.
func (t *thread) storeVector(cond value, v vector, address value, offset int) {
	if v.count > 1 && len(v.words) > 1 {
		t.emit(cond, t.dialect.storeVector, statement{result: v.words[0], list: v.words, operands: []value{address}, n: offset})
		return
	}
	for i, word := range v.words {
		t.store(cond, v.placeOfWord(i, address, offset), word)
	}
}

// placeOfWord is for a vector that has one word, or one element. That is aligned only as its parts are.
func (v vector) placeOfWord(i int, address value, offset int) place {
	switch {
	case !v.isPacked():
		return place{v.elem, address, offset + i*v.elem.PartSize()}
	case v.count*v.elem.Size() == 2:
		return place{ir.Uint16, address, offset}
	}
	return place{ir.Uint32, address, offset}
}
