package ir

import (
	"strings"
	"testing"
)

func TestSimplify(t *testing.T) {
	for name, pair := range map[string][2]func(Float) Float{
		"constants":    {func(x Float) Float { return Mul(x, Add(x.Const(1), 2)) }, func(x Float) Float { return Mul(x, 3) }},
		"two signs":    {func(x Float) Float { return Neg(Neg(x)) }, func(x Float) Float { return x }},
		"two abs":      {func(x Float) Float { return Abs(Abs(x)) }, Abs},
		"two addends":  {func(x Float) Float { return FromBits(IAdd(ISub(Bits(x), 5), 7)) }, func(x Float) Float { return FromBits(IAdd(Bits(x), 2)) }},
		"two shifts":   {func(x Float) Float { return FromBits(Shl(Shr(Bits(x), 8), 8)) }, func(x Float) Float { return FromBits(And(Bits(x), -256)) }},
		"dropped bits": {func(x Float) Float { return FromBits(Shl(And(Bits(x), 0xFFFF), 16)) }, func(x Float) Float { return FromBits(Shl(Bits(x), 16)) }},
	} {
		if got, want := unary(pair[0]), unary(pair[1]); got.Key() != want.Key() {
			t.Errorf("%s: got\n%v\nwant\n%v", name, got, want)
		}
	}
	if unary(Abs).Key() == unary(Neg).Key() {
		t.Error("different kernels share a key")
	}
}

func TestOrdinaryLeavesWhereARarePathWas(t *testing.T) {
	k := unary(func(x Float) Float { return Rare(IsNaN(x).Or(Less(x, 0)), Neg(x), Sqrt(x)) }).Ordinary()
	wantListing(t, k, `
kernel F(dst []float32, x []float32)
	v0 = load.f32 x[0]
	v1 = unordered.m32 v0, v0
	v3 = less.m32 v0, 0
	v5 = sqrt.f32 v0
	exit v1
	exit v3
	store dst[0], v5`)
	if _, defined := at(k, -4); defined {
		t.Error("an exit is taken, but the result counts")
	}
}

func TestOrdinaryKeepsARarePathThatALoopNeeds(t *testing.T) {
	k := unary(func(x Float) Float {
		x = Rare(IsInf(x), 8, x)
		While(func() Mask { return Less(1, x) }, func() { x = Mul(x, 0.5) }, &x)
		return x
	}).Ordinary()
	if y, defined := at(k, Inf); y != 1 || !defined || len(k.Exits) > 0 {
		t.Errorf("f(Inf) = %v, defined: %v, in\n%v", y, defined, k)
	}
}

func TestRewriteAppliesItsRuleToWhatThatAdds(t *testing.T) {
	k := unary(func(x Float) Float { return Copysign(Exponent(x), x) })
	expanded := k.Rewrite("expand", Expand)
	if expanded.Has(OpExponent, OpNormalExponent, OpAbs, OpToFloat, OpCopysign) {
		t.Errorf("not expanded:\n%v", expanded)
	}
	for x, want := range map[float64]float64{9: 3, -0x1p-140: -140} {
		if got, _ := at(expanded, x); got != want {
			t.Errorf("f(%v) = %v, want %v", x, got, want)
		}
	}
	if dropped := expanded.DropBitcasts(); !expanded.Has(OpBitcast) || dropped.Has(OpBitcast) {
		t.Errorf("bitcasts are left in\n%v", dropped)
	}
}

func TestInterpreterFindsOpenResults(t *testing.T) {
	for name, f := range map[string]func(Float) Float{
		"a computed NaN":           Sqrt,
		"the sign of one":          func(x Float) Float { return Copysign(1, Sqrt(x)) },
		"a fraction as an integer": func(x Float) Float { return FromBits(ToInt(x)) },
	} {
		if _, defined := at(unary(f), -0.5); defined {
			t.Errorf("%s counts as defined", name)
		}
	}
	if y, defined := at(unary(func(x Float) Float { return Canonical(Sqrt(x)) }), -0.5); y == y || !defined {
		t.Errorf("the canonical NaN is %v, defined: %v", y, defined)
	}
}

func TestVerifierNamesEachFault(t *testing.T) {
	foreign := unary(Abs).Stores[0].Args[0]
	for want, f := range map[string]func(x Float) Float{
		"operand 1 is i32":    func(x Float) Float { return floatOp(OpAdd, x.Node, Bits(x).Node) },
		"operand 1 is f64":    func(x Float) Float { return floatOp(OpAdd, x.Node, x.To(W64).Node) },
		"1 operands, not 2":   func(x Float) Float { return floatOp(OpAdd, x.Node) },
		"a result of f32":     func(x Float) Float { return floatOp(OpLess, x.Node, x.Node) },
		"Shift is out of":     func(x Float) Float { return FromBits(Shr(Bits(x), 32)) },
		"Mode is set, but":    func(x Float) Float { return Float{BuildWith(Attrs{Op: OpSqrt, Mode: 1}, KindFloat, x.Node)} },
		"in the same graph":   func(x Float) Float { return floatOp(OpAdd, x.Node, foreign) },
		"variable of 0 loops": func(x Float) Float { return Float{x.Graph.LoopVar(x.Type)} },
		"from inside a loop": func(x Float) (forgotten Float) {
			While(func() Mask { return Less(1, x) }, func() { x, forgotten = Mul(x, 0.5), x }, &x)
			return Add(x, forgotten)
		},
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got, _ := recover().(string); !strings.Contains(got, want) {
					t.Errorf("the fault is %q", got)
				}
			}()
			unary(f)
		})
	}
}

func TestEveryOperationIsDescribed(t *testing.T) {
	named := map[string]bool{}
	for op := range CommonOps {
		if op.String() == "" || named[op.String()] {
			t.Errorf("operation %d is named %q", op, op)
		}
		named[op.String()] = true
	}
}
