package ir

import (
	"strings"
	"testing"
)

func init() { AfterEachPass = (*Kernel).Verify }

// unary traces a float32 function.
func unary(f func(x Float) Float) *Kernel {
	return Trace("F", Variant{T: Float32}, func(c *Call) { c.SetFloat("dst", f(c.Float("x"))) })
}

// at evaluates a kernel that unary made.
func at(k *Kernel, x float64) (y float64, defined bool) {
	bits, defined := k.Eval([]uint64{W32.Bits(x)})
	return W32.Value(bits[0]), defined
}

func wantListing(t *testing.T, k *Kernel, want string) {
	t.Helper()
	if got := k.String(); strings.TrimSpace(got) != strings.TrimSpace(want) {
		t.Errorf("got\n%s\nwant%s", got, want)
	}
}

// square counts to x², in two loops that each count to x.
func square(x Float) Float {
	total, i := x.Const(0), x.Const(0)
	While(func() Mask { return Less(i, x) }, func() {
		j := x.Const(0)
		While(func() Mask { return Less(j, x) }, func() { total, j = Add(total, 1), Add(j, 1) }, &total, &j)
		i = Add(i, 1)
	}, &total, &i)
	return total
}

func TestNestedLoops(t *testing.T) {
	k := unary(square)
	inlined := unary(func(x Float) Float { return Float{k.Apply(Float{k.Apply(x.Node)[0]}.Node)[0]} })
	for x, want := range map[float64]float64{-1: 0, 0: 0, 1: 1, 6: 36} {
		if got, defined := at(k, x); got != want || !defined {
			t.Errorf("square(%v) = %v, defined: %v", x, got, defined)
		}
		if got, _ := at(inlined.Ordinary(), x); got != want*want {
			t.Errorf("square(square(%v)) = %v", x, got)
		}
	}
}

func TestLoopCarriesIntegersAndMasks(t *testing.T) {
	// This halves x until it is at most 1, and is negative if that took an odd number of steps.
	k := unary(func(x Float) Float {
		steps, odd := Bits(x).Const(0), Less(x, x)
		While(func() Mask { return Less(1, x) }, func() { x, steps, odd = Mul(x, 0.5), IAdd(steps, 1), odd.Not() }, &x, &steps, &odd)
		return Select(odd, Neg(ToFloat(steps)), ToFloat(steps))
	})
	for x, want := range map[float64]float64{1: 0, 2: -1, 4: 2, 1000: 10, 1025: -11} {
		if got, _ := at(k, x); got != want {
			t.Errorf("f(%v) = %v, want %v", x, got, want)
		}
	}
}

func TestStructureHoistsFromLoopsAndSinksIntoRarePaths(t *testing.T) {
	wantListing(t, unary(func(x Float) Float {
		y := x
		While(func() Mask { return Less(1, y) }, func() { y = Div(y, Add(Abs(x), 2)) }, &y)
		return Rare(IsNaN(x), Mul(x, 3), y)
	}), `
kernel F(dst []float32, x []float32)
	v0 = load.f32 x[0]
	v3 = less.m32 1, v0
	v6 = abs.f32 v0
	v8 = add.f32 v6, 2
	v13, v14 = loop from v4, v5 = v0, v3 {
		v9 = div.f32 v4, v8
		v10 = select.f32 v5, v9, v4
		v11 = less.m32 1, v10
	} giving v10, v11; again if v11
	v15 = unordered.m32 v0, v0
	v20 = v13; rarely, if v15 {
		v17 = mul.f32 v0, 3
		v18 = select.f32 v15, v17, v13
	} giving v18
	store dst[0], v20`)
}
