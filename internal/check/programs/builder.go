package programs

import (
	"fmt"
	"math/rand/v2"
	"slices"

	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// A builder records one kernel. Every value that it keeps is defined for all inputs,
// except that the bits of a NaN may be open: so it makes those canonical where they could be seen.
type builder struct {
	call     *Call
	random   *rand.Rand
	widths   []Width
	branches bool // whether to make rare paths and loops
	depth    int  // of those, at present
	params   int

	values []*Node // those that are in scope
	unused []*Node // those of them that no step has taken yet
}

func (b *builder) keep(n *Node) { b.values, b.unused = append(b.values, n), append(b.unused, n) }

func (b *builder) width() Width { return oneOf(b.random, b.widths...) }

func (b *builder) mode() num.Rounding { return num.Rounding(b.random.IntN(4)) }

// pick returns a value of a type, or nil if there is none. Half are recent, which makes
// long chains, and half are from anywhere, which keeps many values live.
func (b *builder) pick(t Type) *Node {
	fitting := slices.DeleteFunc(slices.Clone(b.values), func(n *Node) bool { return n.Type != t })
	if len(fitting) == 0 {
		return nil
	}
	if b.random.IntN(2) == 0 {
		fitting = fitting[max(0, len(fitting)-3):]
	}
	n := oneOf(b.random, fitting...)
	b.unused = slices.DeleteFunc(b.unused, func(u *Node) bool { return u == n })
	return n
}

func (b *builder) float(w Width) Float {
	if n := b.pick(Type{Kind: KindFloat, Width: w}); n != nil && b.random.IntN(10) > 0 {
		return Float{Node: n}
	}
	if n := b.pick(Type{Kind: KindInt, Width: w}); n != nil && b.random.IntN(2) == 0 {
		return FromBits(Int{Node: n})
	}
	return Float{Node: b.call.Const(Type{Kind: KindFloat, Width: w}, w.Bits(oneOf(b.random, 0, NegZero, 1, -2.5, 0.1, 1e30, Inf)))}
}

// seen returns a float whose bits may be looked at.
func (b *builder) seen(w Width) Float { return Canonical(b.float(w)) }

func (b *builder) int(w Width) Int {
	if n := b.pick(Type{Kind: KindInt, Width: w}); n != nil && b.random.IntN(10) > 0 {
		return Int{Node: n}
	}
	if b.random.IntN(2) == 0 {
		return Bits(b.seen(w))
	}
	return Int{Node: b.call.Const(Type{Kind: KindInt, Width: w}, oneOf(b.random, 0, 1, 0xFF, ^uint64(0xFF), w.SignBit(), b.random.Uint64()))}
}

// mask returns one of any width.
func (b *builder) mask() Mask {
	w := b.width()
	if n := b.pick(Type{Kind: KindMask, Width: w}); n != nil && b.random.IntN(4) > 0 {
		return Mask{Node: n}
	}
	return Less(b.float(w), b.float(w))
}

func (b *builder) steps(count int) {
	for range count {
		switch w := b.width(); {
		case !b.branches || b.depth == 3 || b.random.IntN(12) > 0:
			b.keep(oneOf(b.random, operations...)(b, w))
		case b.random.IntN(2) == 0:
			b.rare(w)
		default:
			b.loop()
		}
	}
}

// inner records some steps and then end, and forgets their values.
func (b *builder) inner(end func()) {
	values, unused := slices.Clone(b.values), slices.Clone(b.unused)
	b.depth++
	b.steps(b.random.IntN(16))
	end()
	b.depth--
	b.values, b.unused = values, unused
}

// few returns a small number, or now and then one that exceeds any machine's registers.
func (b *builder) few() int { return 1 + b.random.IntN(oneOf(b.random, 1, 3, 3, 3, 3, 36)) }

func (b *builder) rare(w Width) {
	// Conditions that are seldom true let the block loop run, and those that are often true make it leave.
	cond := oneOf(b.random, Beyond(b.float(w), 0x1p100), Outside(b.float(w), 0x1p-100, 0x1p100), IsNaN(b.float(w)), b.mask())
	usual, unusual := make([]Float, b.few()), []Float(nil)
	for i := range usual {
		usual[i] = b.float(b.width())
	}
	b.inner(func() {
		for _, u := range usual {
			unusual = append(unusual, b.float(u.Width))
		}
	})
	for _, result := range RareAll(cond, unusual, usual) {
		b.keep(result.Node)
	}
}

// loop makes one that runs up to three times, with variables of every kind.
func (b *builder) loop() {
	left := And(b.int(b.width()), 3)
	floats, ints, masks := make([]Float, b.few()), make([]Int, b.few()-1), make([]Mask, b.few()-1)
	variables := []Variable{&left}
	for i := range floats {
		floats[i], variables = b.float(b.width()), append(variables, &floats[i])
	}
	for i := range ints {
		ints[i], variables = b.int(b.width()), append(variables, &ints[i])
	}
	for i := range masks {
		masks[i], variables = b.mask(), append(variables, &masks[i])
	}
	keepAll := func() {
		for _, x := range floats {
			b.keep(x.Node)
		}
		for _, i := range ints {
			b.keep(i.Node)
		}
		for _, m := range masks {
			b.keep(m.Node)
		}
	}

	values, unused := slices.Clone(b.values), slices.Clone(b.unused)
	While(func() Mask { return ILess(0, left) }, func() {
		keepAll()
		b.inner(func() {
			left = ISub(left, 1)
			for i := range floats {
				floats[i] = b.float(floats[i].Width)
			}
			for i := range ints {
				ints[i] = b.int(ints[i].Width)
			}
			for i := range masks {
				masks[i] = masks[i].Xor(b.mask())
			}
		})
	}, variables...)
	b.values, b.unused = values, unused
	keepAll()
}

func (b *builder) name() string {
	b.params++
	return fmt.Sprint("p", b.params)
}

func (b *builder) input(e Elem) {
	switch {
	case e.Parts() == 2:
		z := b.call.Complex(b.name())
		b.keep(z.Re.Node)
		b.keep(z.Im.Node)
	case e.Half():
		b.keep(Decode(Int{Node: b.call.Input(b.name(), e)}, e).Node)
	case e.Kind() == KindInt && slices.Contains(b.widths, b.call.T.Width()) && b.random.IntN(2) == 0:
		b.keep(b.call.Int(b.name(), e).Node) // which may widen it to 64 bits
	default:
		b.keep(b.call.Input(b.name(), e))
	}
}

// output stores n as the element type that is nearest to its own.
func (b *builder) output(n *Node) {
	switch n.Kind {
	case KindFloat:
		b.call.Output(b.name(), ByWidth(n.Width, Float32, Float64), Canonical(Float{Node: n}).Node)
	case KindInt:
		b.call.Output(b.name(), ByWidth(n.Width, Uint32, Uint64), n)
	default:
		b.call.SetBool(b.name(), Mask{Node: n})
	}
}

// anyOutput stores some value as the given type.
func (b *builder) anyOutput(e Elem) {
	switch w := e.Width(); {
	case e.Parts() == 2:
		b.call.SetComplex(b.name(), Complex{Re: b.seen(w), Im: b.seen(w)})
	case e.Kind() == KindFloat:
		stored := b.seen(w).Node
		if e.Half() {
			stored = Encode(b.seen(w), e, b.mode()).Node
		}
		b.call.Output(b.name(), e, stored)
	case e == Class:
		b.call.SetBool(b.name(), b.mask())
	default:
		b.call.Output(b.name(), e, b.int(max(w, b.width())).Node)
	}
}

// checksum stores a hash of all the values that nothing has used, so that none of them is dead.
func (b *builder) checksum(like Elem) {
	w := like.Width()
	sum := b.int(w)
	for _, n := range b.unused {
		term := Int{Node: n}
		switch n.Kind {
		case KindFloat:
			term = Bits(Canonical(Float{Node: n}))
		case KindMask:
			term = ISelect(Mask{Node: n}, 5, 3)
		}
		sum = IAdd(Xor(sum, Shl(sum, 3)), Xor(term, Shr(term, int(term.Width)/2)).To(w))
	}
	if like.Half() {
		b.call.Output(b.name(), like, And(sum, 0x7F00).Node)
	} else {
		b.output(sum.Node)
	}
}
