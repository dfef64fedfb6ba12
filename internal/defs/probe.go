package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// Probe tests the back ends: its input op chooses one operation, which is applied to x, y and z.
// The directed operations are left to the functions that are just one of them.
var Probe = define(Function{
	Name: "Probe", Family: InternalFamily, T: floatTypes,
	Body: func(c *Call) {
		op := c.Int("op", Int32)
		results := probes(c.Float("x"), c.Float("y"), c.Float("z"))
		if len(results) > ProbeCount {
			panic("defs: ProbeCount is too small")
		}
		chosen := results[0]
		for i, result := range results[1:] {
			chosen = Rare(IEqual(op, i+1), result, chosen)
		}
		c.SetFloat("dst", chosen)
	},
})

// ProbeCount is at least the number of operations that Probe chooses from.
const ProbeCount = 101

func probes(x, y, z Float) []Float {
	w := x.Width
	i, j := Bits(x), Bits(y)
	less, equal := Less(x, y), IEqual(And(i, 1), And(j, 1))
	n := Nearest(y, 1, 4)
	other := W32 + W64 - w

	results := []Float{
		Add(x, y), Sub(x, y), Mul(x, y), Div(x, y), Sqrt(x),
		FMA(x, y, z), FMA(Neg(x), y, z), FMA(x, y, Neg(z)), FMA(x, Neg(y), Neg(z)), FMA(x, 3, y), FMA(x, y, 3),
		Neg(x), Abs(x), Copysign(x, y), MulSign(x, y), Min(x, y), Max(x, y),
		Decode(And(i, 0xFFFF).To(W32), Float16).To(w),
		Least.Of(x, y), Greatest.Of(x, y), LeastMagnitude.Of(x, y), GreatestMagnitude.Of(x, y),
		Select(less, Add(x, z), y),
		Scale(x, y), n.Scale(x), Exponent(x), NormalExponent(x), Mantissa(x), ToFloat(Sar(i, int(w)-20)),
		Select(less, x.To(other), y.To(other)).To(w), Select(Less(x.To(other), y.To(other)), x, z),
		While([]Float{Abs(x), y, z}, func(v []Float) Mask { return Less(1, v[0]).And(Less(v[0], 1e6)) },
			func(v []Float) []Float { return []Float{Mul(v[0], 0.3), v[2], Add(v[1], v[0])} })[1],
	}
	for mode := range num.ToPositiveInf + 1 {
		results = append(results, Round(x, mode), FromBits(Encode(x.To(W32), Float16, mode).To(w)))
	}
	for size := 2; size <= 64; size *= 2 {
		table := make([]float64, size)
		for k := range table {
			table[k] = float64(k) / 3
		}
		results = append(results, Lookup(table, i))
	}
	for _, v := range []Int{
		IAdd(i, j), ISub(i, j), IMin(i, j), IMax(i, j), And(i, j), Or(i, j), Xor(i, j), AndNot(i, j),
		AndNot(Or(i, j), Bits(z)), Shl(i, 5), Shr(i, 7), Sar(i, 9), ToInt(Round(x, num.ToZero)),
		IAdd(i.To(other), 1).To(w), ToAnyInt(Round(x, num.ToZero)),
	} {
		results = append(results, FromBits(v))
	}
	for _, m := range []Mask{
		less, LessEq(x, y), Equal(x, y), Unordered(x, y), IsNaN(x), ILess(i, j), ULess(i, j), IEqual(i, j),
		AnyBits(i, 5), less.And(equal), less.Or(equal), less.Xor(equal), less.AndNot(equal), Outside(x, 1, 100),
	} {
		// Beside another mask, a negation cannot be dropped by swapping the arms of the selection.
		results = append(results, Select(m, 1, 2), Select(m.Not().Xor(Signbit(z)), 1, 2))
	}
	return results
}
