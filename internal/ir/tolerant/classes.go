package tolerant

import (
	"slices"
	"sort"

	"github.com/devmath-go/devmath/internal/ir"
)

// A class is a set of operands that take a rare path, and all have the same results.
type class struct {
	has     func(args []*ir.Node) ir.Mask
	results []uint64
	// bothZeros says that it has those of either sign.
	bothZeros bool
	// signed says that a result also gets the bits of the operand, which is a zero of either sign.
	signed []bool
	// isOperand says that the one result is the one operand.
	isOperand bool
	// hasNot, if set, is the test for the other lanes. That of a tail is false for a NaN too.
	hasNot func(args []*ir.Node) ir.Mask
	isTail bool
}

// missingClass returns that of operands with a NaN among them, or nil.
//
// It relies on one fact about the functions of the catalog, which the tests check: beside a NaN, the other
// operands make no difference to the result, unless one of them is 0, 1 or infinite.
func (f function) missingClass() *class {
	var c class
	for _, i := range f.floats() {
		operands, format := f.with(f.typical, ir.NaN, i), f.parts[i].Format()
		results, defined := f.Eval(operands)
		operands[i] |= format.SignBit() | 1
		forOtherNaN, _ := f.Eval(operands)
		if !defined || !isRare(f.Kernel, operands) || !slices.Equal(results, forOtherNaN) || c.results != nil && !slices.Equal(results, c.results) {
			return nil
		}
		c.results = results
	}
	// matters reports whether a value of operand j changes the results for a NaN in another.
	matters := func(j int, value float64) bool {
		return slices.ContainsFunc(f.floats(), func(i int) bool {
			results, _ := f.Eval(f.with(f.with(f.typical, value, j), ir.NaN, i))
			return !slices.Equal(results, c.results)
		})
	}
	c.has = func(args []*ir.Node) (m ir.Mask) {
		for pair := range slices.Chunk(f.floats(), 2) {
			m = either(m, ir.Unordered(f.float(args, pair[0]), f.float(args, pair[len(pair)-1])))
		}
		for j, e := range f.parts {
			if matters(j, 0) && e.Kind() == ir.KindInt {
				m = m.AndNot(ir.IEqual(ir.Int{Node: args[j]}, 0))
			}
			for _, value := range []float64{0, 1, ir.Inf, -ir.Inf} {
				if e.Kind() == ir.KindFloat && matters(j, value) {
					m = m.AndNot(ir.Equal(f.float(args, j), value))
				}
			}
		}
		return m
	}
	if c.results == nil {
		return nil
	}
	return &c
}

// zeroClass returns that of operands which are all zeros, or nil.
func (f function) zeroClass() *class {
	all := f.floats()
	zeros := f.with(f.typical, 0, all...)
	if len(all) < len(f.parts) || f.parts[0].Encoded() || !isRare(f.Kernel, zeros) {
		return nil
	}
	c := class{bothZeros: true}
	c.results, _ = f.Eval(zeros)
	c.signed = make([]bool, len(c.results))
	for signs := 1; signs < 1<<len(all); signs++ {
		negative := slices.DeleteFunc(slices.Clone(all), func(i int) bool { return signs>>i&1 == 0 })
		results, _ := f.Eval(f.with(zeros, ir.NegZero, negative...))
		for i, r := range results {
			sameType := len(all) == 1 && f.Params[i].Elem == f.parts[0]
			c.signed[i] = sameType && r != c.results[i] && r == c.results[i]|f.parts[0].Format().SignBit()
			c.bothZeros = c.bothZeros && (r == c.results[i] || c.signed[i])
		}
	}
	c.isOperand = len(c.results) == 1 && c.signed[0] && c.results[0] == 0
	if len(all) == 1 && c.bothZeros {
		// The test before the kernel differs from that after it, so that neither mask is kept in between.
		c.hasNot = func(args []*ir.Node) ir.Mask { return ir.Equal(0, f.float(args, 0)).Not() }
	}
	c.has = func(args []*ir.Node) ir.Mask {
		bits := ir.Bits(f.float(args, 0))
		for _, i := range all[1:] {
			bits = ir.Or(bits, ir.Bits(f.float(args, i)))
		}
		if c.bothZeros {
			return ir.Equal(ir.FromBits(bits), 0)
		}
		return ir.IEqual(bits, 0)
	}
	return &c
}

// tailClass returns the class from an infinity to as near zero as the results stay the same, and that end, or nil.
func (f function) tailClass(infinity float64) (c *class, end float64) {
	operands := f.with(f.typical, infinity, 0)
	if len(f.parts) > 1 || f.parts[0].Lane().Kind != ir.KindFloat || !isRare(f.Kernel, operands) {
		return nil, 0
	}
	flat, w := f.Flatten(), f.parts[0].Width()
	results, constant := flat.EvalRange(operands[0], operands[0])
	if !constant {
		return nil, 0
	}
	// The search is over short numbers, and those just beyond them: a domain ends at the first, and a tail at the second.
	const leading = 16
	sign, shift := operands[0]&w.SignBit(), int(w)-leading
	endAt := func(i int) uint64 { return sign | uint64(i/2)<<shift | uint64(i%2) }
	end = w.Value(endAt(1 + sort.Search(2*int(w.Bits(ir.Inf)>>shift)-1, func(i int) bool {
		_, constant := flat.EvalRange(operands[0], endAt(1+i))
		return constant
	})))
	c = &class{results: results, isTail: true, isOperand: end == infinity && f.Params[0].Elem == f.parts[0] && slices.Equal(results, operands)}
	if infinity < 0 {
		c.hasNot = func(args []*ir.Node) ir.Mask { return ir.Less(end, f.float(args, 0)) }
		c.has = func(args []*ir.Node) ir.Mask { return ir.LessEq(f.float(args, 0), end) }
	} else {
		c.hasNot = func(args []*ir.Node) ir.Mask { return ir.Less(f.float(args, 0), end) }
		c.has = func(args []*ir.Node) ir.Mask { return ir.LessEq(end, f.float(args, 0)) }
	}
	return c, end
}

// commonClasses returns those that real data has: NaN, zeros, the tail from -Inf, and one from +Inf that underflows.
func (f function) commonClasses() (classes []*class) {
	missing, zero := f.missingClass(), f.zeroClass()
	low, end := f.tailClass(-ir.Inf)
	high, start := f.tailClass(ir.Inf)
	if missing == nil || high != nil && (start == ir.Inf || !f.vanishes(high.results)) {
		high = nil
	}
	if missing == nil {
		low = nil
	}
	// One comparison finds all of a logarithm's.
	if low != nil && zero != nil && f.parts[0].Width().Bits(-end) == 1 && zero.bothZeros {
		low.hasNot = func(args []*ir.Node) ir.Mask { return ir.Less(0, f.float(args, 0)) }
		zero.hasNot = low.hasNot
	}
	return slices.DeleteFunc([]*class{high, low, zero, missing}, func(c *class) bool { return c == nil })
}

// vanishes reports whether the first of some results is a zero.
func (f function) vanishes(results []uint64) bool {
	e := f.Params[0].Elem
	return e.Kind() == ir.KindFloat && e.Format().Value(results[0]) == 0
}

// float returns operand i, which is one.
func (f function) float(args []*ir.Node, i int) ir.Float {
	if f.parts[i].Encoded() {
		return ir.Decode(ir.Int{Node: args[i]}, f.parts[i])
	}
	return ir.Float{Node: args[i]}
}

// either is a.Or(b), where a may be no mask yet.
func either(a, b ir.Mask) ir.Mask {
	if a.Node == nil {
		return b
	}
	return a.Or(b)
}
