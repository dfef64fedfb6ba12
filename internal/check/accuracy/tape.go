//go:build mpfr

package main

import (
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
)

// A tape runs a kernel on one element, and records how each value depends on the earlier ones
// and how it was rounded. That is what differentiation in reverse mode needs.
type tape struct {
	inputs  map[[2]int]uint64 // by parameter and part
	current map[*ir.Node]*value
	values  []*value
	results []*value
}

// A value is what one operation gave.
type value struct {
	node    *ir.Node
	bits    uint64
	exact   *big.Float // of those bits, if they are a finite float
	earlier []*value   // all the values before it

	slopes []slope
	// madeFrom holds the floats whose encodings went into these bits by integer operations.
	madeFrom []*value
	// If the operation rounded, these are the error that it made, and the largest that it might have made.
	roundingError, roundingBound *big.Float
}

// A slope is a partial derivative.
type slope struct {
	by   *value
	size *big.Float
}

// runTape returns each part of each result.
func runTape(k *ir.Kernel, c suite.Case) []*value {
	t := &tape{inputs: map[[2]int]uint64{}, current: map[*ir.Node]*value{}}
	for i, p := range k.Params {
		for part := 0; part < p.Elem.Parts() && !p.Output; part++ {
			t.inputs[[2]int{i, part}], c = p.Elem.Extend(c[0]), c[1:]
		}
	}
	k.Walk(t)
	return t.results
}

func (t *tape) add(n *ir.Node, bits uint64) *value {
	v := &value{node: n, bits: bits, earlier: t.values}
	if x := n.Width.Value(bits); n.Kind == ir.KindFloat && x-x == 0 {
		v.exact = number(x)
	}
	t.current[n], t.values = v, append(t.values, v)
	return v
}

func (t *tape) operands(nodes ...*ir.Node) (values []*value) {
	for _, n := range nodes {
		if n.Op == ir.OpConst && t.current[n] == nil {
			t.add(n, n.Bits)
		}
		values = append(values, t.current[n])
	}
	return values
}

func (t *tape) Compute(n *ir.Node) {
	args := t.operands(n.Args...)
	switch n.Op {
	case ir.OpLoad:
		t.add(n, t.inputs[[2]int{n.Param, n.Offset}]&(1<<n.Width-1))
	case ir.OpStore:
		t.results = append(t.results, args[0])
	case ir.OpSelect:
		t.current[n] = args[2]
		if args[0].bits != 0 {
			t.current[n] = args[1]
		}
	default:
		var bits []uint64
		for _, a := range args {
			bits = append(bits, a.bits)
		}
		t.add(n, n.Eval(bits...)).link(args)
	}
}

func (t *tape) Declare(variable, first *ir.Node) { t.current[variable] = t.operands(first)[0] }

func (t *tape) Assign(variables, nodes []*ir.Node) {
	for i, v := range t.operands(nodes...) {
		t.current[variables[i]] = v
	}
}

func (t *tape) If(cond *ir.Node, body func()) {
	if t.current[cond].bits != 0 {
		body()
	}
}

func (t *tape) Repeat(cond *ir.Node, body func()) {
	for again := true; again; again = t.current[cond].bits != 0 {
		body()
	}
}

// link records how v depends on its operands. What only picks a piece or a rough estimate has no slope.
func (v *value) link(args []*value) {
	switch v.node.Op {
	case ir.OpBitcast:
		// A float that keeps the mantissa of one that it was made from is that one, scaled or negated.
		v.madeFrom = append([]*value{args[0]}, args[0].madeFrom...)
		if i := slices.IndexFunc(v.madeFrom, v.sameMantissa); i >= 0 {
			v.proportionalTo(v.madeFrom[i])
		}
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpIAdd, ir.OpISub:
		if dropsFraction := v.node.Op == ir.OpAnd && args[1].node.Op == ir.OpConst && args[1].bits&1 == 0; !dropsFraction {
			v.madeFrom = slices.Concat(args[0].madeFrom, args[1].madeFrom)
		}
	case ir.OpNeg, ir.OpAbs, ir.OpCopysign, ir.OpScaleNormal, ir.OpMantissa:
		v.proportionalTo(args[0])
	case ir.OpMin, ir.OpMax:
		if v.bits == args[1].bits {
			v.proportionalTo(args[1])
		} else {
			v.proportionalTo(args[0])
		}
	default:
		if v.exact != nil && !slices.ContainsFunc(args, func(a *value) bool { return a.exact == nil }) {
			v.linkArithmetic(args)
		}
	}
}

func (v *value) sameMantissa(other *value) bool {
	if v.exact == nil || other.exact == nil {
		return false
	}
	a, _ := math.Frexp(v.node.Width.Value(v.bits))
	b, _ := math.Frexp(other.node.Width.Value(other.bits))
	return math.Abs(a) == math.Abs(b)
}

func (v *value) proportionalTo(a *value) {
	if v.exact == nil || a.exact == nil {
		return
	}
	if a.exact.Sign() != 0 {
		v.slopes = []slope{{a, quotient(v.exact, a.exact)}}
	} else if v.exact.Signbit() == a.exact.Signbit() {
		v.slopes = []slope{{a, number(1)}}
	} else {
		v.slopes = []slope{{a, number(-1)}}
	}
}

func (v *value) linkArithmetic(args []*value) {
	a, b, last := args[0], args[min(1, len(args)-1)], args[len(args)-1]
	one := number(1)
	// Adding a constant this large is how ir.Nearest rounds to a step. That picks a piece, and is no error.
	toStep := last.node.Op == ir.OpConst && last.exact.Cmp(number(ir.Pow2(v.node.Width.FractionBits()-6))) >= 0
	switch op := v.node.Op; {
	case op == ir.OpAdd && !toStep:
		v.slopes = []slope{{a, one}, {b, one}}
		v.roundedFrom(sum(a.exact, b.exact), a.exact, b.exact)
	case op == ir.OpSub && !toStep:
		v.slopes = []slope{{a, one}, {b, number(-1)}}
		v.roundedFrom(difference(a.exact, b.exact), a.exact, b.exact)
	case op == ir.OpFMA && !toStep:
		v.slopes = []slope{{a, b.exact}, {b, a.exact}, {last, one}}
		v.roundedFrom(sum(product(a.exact, b.exact), last.exact), product(a.exact, b.exact))
	case op == ir.OpMul:
		v.slopes = []slope{{a, b.exact}, {b, a.exact}}
		v.roundedFrom(product(a.exact, b.exact))
	case op == ir.OpDiv:
		ratio := quotient(a.exact, b.exact)
		v.slopes = []slope{{a, quotient(one, b.exact)}, {b, quotient(product(number(-1), ratio), b.exact)}}
		v.roundedFrom(ratio)
	case op == ir.OpSqrt && a.exact.Sign() > 0:
		root := newFloat().Sqrt(a.exact)
		v.slopes = []slope{{a, quotient(number(0.5), root)}}
		v.roundedFrom(root)
	case op == ir.OpScale:
		factor := newFloat().SetMantExp(one, int(math.Floor(b.node.Width.Value(b.bits))))
		v.slopes = []slope{{a, factor}}
		v.roundedFrom(product(a.exact, factor))
	case op == ir.OpResize:
		v.slopes = []slope{{a, one}}
		v.roundedFrom(a.exact)
	}
}

// roundedFrom records the rounding of the unrounded value to v. Its error can reach half a last place,
// but not pass that value itself, nor any of the given terms, whose total loss would leave a float.
func (v *value) roundedFrom(unrounded *big.Float, terms ...*big.Float) {
	err := difference(v.exact, unrounded)
	if err.Sign() == 0 {
		return
	}
	// A power of two counts with the last place below it, or every result near 1 would seem twice as bad.
	w := v.node.Width
	_, exponent := math.Frexp(max(w.MinNormal(), math.Abs(w.Value(v.bits))*(1-0x1p-53)))
	bound := newFloat().SetMantExp(number(0.25), exponent-w.FractionBits())
	for _, term := range append(terms, unrounded) {
		bound = slices.MinFunc([]*big.Float{bound, newFloat().Abs(term)}, (*big.Float).Cmp)
	}
	v.roundingError, v.roundingBound = err, slices.MaxFunc([]*big.Float{bound, newFloat().Abs(err)}, (*big.Float).Cmp)
}

// derivatives yields v and each value that it depends on, with the derivative of v by that value.
func (v *value) derivatives() iter.Seq2[*value, *big.Float] {
	return func(yield func(*value, *big.Float) bool) {
		by := map[*value]*big.Float{v: number(1)}
		for _, u := range slices.Backward(append(slices.Clip(v.earlier), v)) {
			if by[u] == nil {
				continue
			}
			if !yield(u, by[u]) {
				return
			}
			for _, s := range u.slopes {
				if by[s.by] == nil {
					by[s.by] = newFloat()
				}
				by[s.by].Add(by[s.by], product(by[u], s.size))
			}
		}
	}
}

func newFloat() *big.Float                  { return new(big.Float).SetPrec(precision) }
func number(x float64) *big.Float           { return newFloat().SetFloat64(x) }
func sum(a, b *big.Float) *big.Float        { return newFloat().Add(a, b) }
func difference(a, b *big.Float) *big.Float { return newFloat().Sub(a, b) }
func product(a, b *big.Float) *big.Float    { return newFloat().Mul(a, b) }
func quotient(a, b *big.Float) *big.Float   { return newFloat().Quo(a, b) }
