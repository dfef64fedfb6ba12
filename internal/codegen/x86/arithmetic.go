package x86

import (
	"slices"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// A form is an instruction whose operands are those of its node. Its name is a pattern for [spell].
type form struct {
	name        string
	commutative bool
	immediates  []int
	rounding    num.Rounding
}

// commonForms are the same in AVX-512 and AVX2.
var commonForms = map[ir.Op]form{
	ir.OpAdd:          {name: "VADD#", commutative: true},
	ir.OpSub:          {name: "VSUB#"},
	ir.OpMul:          {name: "VMUL#", commutative: true},
	ir.OpDiv:          {name: "VDIV#"},
	ir.OpSqrt:         {name: "VSQRT#"},
	ir.OpMin:          {name: "VMIN#"},
	ir.OpMax:          {name: "VMAX#"},
	ir.OpIAdd:         {name: "VPADD%", commutative: true},
	ir.OpISub:         {name: "VPSUB%"},
	ir.OpIMin:         {name: "VPMINS%", commutative: true},
	ir.OpIMax:         {name: "VPMAXS%", commutative: true},
	ir.OpShl:          {name: "VPSLL%"},
	ir.OpShr:          {name: "VPSRL%"},
	ir.OpSar:          {name: "VPSRA%"},
	ir.OpShlBy:        {name: "VPSLLV%"},
	ir.OpShrBy:        {name: "VPSRLV%"},
	ir.OpSarBy:        {name: "VPSRAV%"},
	ir.OpIMul:         {name: "VPMULL%", commutative: true},
	ir.OpMulWide:      {name: "VPMULUDQ", commutative: true},
	vector.OpMaxWords: {name: "VPMAXUD"},
}

// roundingControls gives each mode its number in x86.
var roundingControls = [...]int{num.ToNearestEven: 0, num.ToNegativeInf: 1, num.ToPositiveInf: 2, num.ToZero: 3}

// formOf returns the form of an operation that both instruction sets have, if it is one.
func (m *machine) formOf(n *ir.Node) (form, bool) {
	f, ok := commonForms[n.Op]
	switch n.Op {
	case ir.OpShl, ir.OpShr, ir.OpSar:
		f.immediates = []int{n.Shift}
	case ir.OpRound:
		const quietly = 8 // without the inexact exception
		f, ok = form{name: "VROUND#", immediates: []int{quietly | roundingControls[n.Mode]}}, true
		if m.target == AVX512 {
			f.name = "VRNDSCALE#"
		}
	case ir.OpToInt, ir.OpToAnyInt:
		f, ok = form{name: ir.ByWidth(n.Width, "VCVTTPS2DQ", "VCVTTPD2QQ")}, true
	case ir.OpToFloat:
		f, ok = form{name: ir.ByWidth(n.Width, "VCVTDQ2PS", "VCVTQQ2PD")}, true
	}
	return f, ok
}

// plain selects form f, at width w, on the given operands.
// It is not inlined, as each call would get its own copy of the closure.
//
//go:noinline
func (m *machine) plain(f form, w ir.Width, uses ...*ir.Node) vector.Selection {
	count := len(uses)
	s := vector.Selection{Uses: uses}
	switch {
	case f.rounding != num.ToNearestEven: // which takes the bit that says "broadcast" for memory
	case f.commutative:
		s.Memory = []int{0, 1}
	case count > 1:
		s.Memory = []int{count - 1}
	}
	s.Emit = func(o vector.Operands) {
		// Go's order is the reverse of the node's. Only a commutative form has its first use in memory.
		places := slices.Clone(o.Uses[:count])
		if places[0].Where == vector.InRegister {
			slices.Reverse(places)
		}
		// A write mask, if the caller has added one, comes after the sources.
		if len(o.Uses) > count {
			places = append(places, o.Uses[count])
		}
		m.op(spell(f.name, w), f.immediates, append(places, o.Def)...)
		m.last().Rounding = f.rounding
	}
	return s
}

// fma absorbs negations, and picks the variant that overwrites the operand that the allocator chose.
func (m *machine) fma(n *ir.Node) vector.Selection {
	uses := slices.Clone(n.Args)
	var negated [3]bool
	for i, u := range uses {
		if negated[i] = u.Op == ir.OpNeg; negated[i] {
			uses[i] = u.Args[0]
		}
	}
	name := "VFM"
	if negated[0] != negated[1] {
		name = "VFNM"
	}
	if negated[2] {
		name += "SUB"
	} else {
		name += "ADD"
	}
	s := vector.Selection{Uses: uses, Tied: []int{0, 1, 2}}
	if n.Mode == num.ToNearestEven {
		s.Memory = s.Tied
	}
	s.Emit = func(o vector.Operands) {
		// The instruction computes a·b+c into a or c, and may read b or c from memory.
		a, b, c := o.Uses[0], o.Uses[1], o.Uses[2]
		if o.Tied == 1 || o.Tied == 2 && a.Where != vector.InRegister {
			a, b = b, a
		}
		switch {
		case o.Tied == 2:
			m.op(spell(name+"231#", n.Width), nil, b, a, c)
		case b.Where != vector.InRegister:
			m.op(spell(name+"132#", n.Width), nil, b, c, a)
		default:
			m.op(spell(name+"213#", n.Width), nil, c, b, a)
		}
		m.last().Rounding = n.Mode
	}
	return s
}

// mulHigh selects it for 32-bit lanes. VPMULUDQ multiplies only the even ones, so the odd ones are first moved down.
func (m *machine) mulHigh(n *ir.Node) vector.Selection {
	const upperWords, interleave = 0b11_01_11_01, 0b11_01_10_00
	return vector.Selection{Uses: n.Args, Temps: 2, Emit: func(o vector.Operands) {
		a, b, odd, even := o.Uses[0], o.Uses[1], o.Temps[0], o.Temps[1]
		m.op("VPSRLQ", []int{32}, a, odd)
		if n.Args[1].Op == ir.OpConst { // whose lanes are all alike
			m.op("VPMULUDQ", nil, b, odd, odd)
		} else {
			m.op("VPSRLQ", []int{32}, b, even)
			m.op("VPMULUDQ", nil, even, odd, odd)
		}
		m.op("VPMULUDQ", nil, b, a, even)
		m.op("VSHUFPS", []int{upperWords}, odd, even, o.Def)
		m.op("VSHUFPS", []int{interleave}, o.Def, o.Def, o.Def)
	}}
}

// A test is a comparison, or its opposite.
type test struct {
	*ir.Node
	negated bool
}

// testOf looks through the negation of a mask.
func testOf(n *ir.Node) test {
	if n.Op == ir.OpNot {
		return test{n.Args[0], true}
	}
	return test{n, false}
}

// floatPredicates are the quiet predicates of VCMP.
var floatPredicates = map[ir.Op]int{ir.OpLess: 0x11, ir.OpLessEq: 0x12, ir.OpEqual: 0x00, ir.OpUnordered: 0x03}

// predicate returns the immediate of a comparison. Bit 2 makes it the opposite, for floats and integers alike.
func (t test) predicate(number int) []int {
	if t.negated {
		number |= 4
	}
	return []int{number}
}

func (m *machine) floatComparison(t test) (vector.Selection, bool) {
	number, ok := floatPredicates[t.Op]
	if !ok {
		return vector.Selection{}, false
	}
	return m.plain(form{name: "VCMP#", immediates: t.predicate(number)}, t.Width, t.Args...), true
}

// twoInputLogic selects one bit operation on vectors.
func (m *machine) twoInputLogic(n *ir.Node) vector.Selection {
	name := "VOR#"
	switch n.Op {
	case ir.OpAndNot:
		return m.plain(form{name: "VANDN#"}, n.Width, n.Args[1], n.Args[0])
	case ir.OpAnd:
		name = "VAND#"
	case ir.OpXor:
		name = "VXOR#"
	}
	return m.plain(form{name: name, commutative: true}, n.Width, n.Args...)
}

// common selects for the nodes that have no form, and that both instruction sets treat alike.
func (m *machine) common(n *ir.Node, c vector.Context) (vector.Selection, bool) {
	if s, ok := m.float16(n, c); ok {
		return s, true
	}
	switch {
	case n.Op == ir.OpFMA:
		return m.fma(n), true
	case n.Op == ir.OpNeg: // where no FMA has absorbed it
		sign := n.Graph.Const(n.Type, n.Width.SignBit())
		return m.plain(form{name: "VXOR#", commutative: true}, n.Width, n.Args[0], sign), true
	case n.Op == ir.OpMulHigh:
		return m.mulHigh(n), true
	case n.Op == vector.OpStoreFirst:
		return m.storeFirst(n), true
	case n.Op == vector.OpSplat:
		return m.splat(n), true
	case n.Op == vector.OpWiden && !(n.Kind == ir.KindMask && m.target == AVX512):
		return m.widen(n, c), true
	}
	return m.floatComparison(testOf(n))
}
