package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

var _ = define(Function{
	Name: "NextUp", Family: ExactFamily, Device: "succ", Doc: "the least value above x",
	Body:  unary(func(x Float) Float { return Canonical(nextUp(x)) }),
	Exact: "when(x == -inf, -0x1p2000, x) + 0x1p-2000", Rounds: num.ToPositiveInf,
	Special: []string{"NextUp(+Inf) = +Inf", "NextUp(NaN) = NaN"},
})

var _ = define(Function{
	Name: "NextDown", Family: ExactFamily, Device: "pred", Doc: "the greatest value below x",
	Body:  unary(func(x Float) Float { return Canonical(Neg(nextUp(Neg(x)))) }),
	Exact: "when(x == inf, 0x1p2000, x) - 0x1p-2000", Rounds: num.ToNegativeInf,
	Special: []string{"NextDown(-Inf) = -Inf", "NextDown(NaN) = NaN"},
})

var _ = define(Function{
	Name: "Nextafter", Family: ExactFamily, Device: "nextafter", Doc: "the next value after x in the direction of y",
	Body: binary(nextafter), Exact: "when(stored(0x1p-150) == 0, nextafter32(x, y), nextafter64(x, y))",
	Special: []string{"Nextafter(x, y) = y for x = y", "Nextafter(0, -0) = -0", "Nextafter(x, y) = NaN if either is NaN"},
})

// Neighbouring magnitudes have neighbouring encodings.

func nextUp(x Float) Float {
	stepped := ISelect(Less(x, 0), ISub(Bits(x), 1), IAdd(Bits(Abs(x)), 1))
	return Select(Less(x, Inf), FromBits(stepped), x)
}

func nextafter(x, y Float) Float {
	start := Bits(Select(Equal(x, 0), Copysign(0, y), x))
	inward := Less(MulSign(y, FromBits(start)), Abs(x))
	stepped := FromBits(ISelect(inward, ISub(start, 1), IAdd(start, 1)))
	return Select(Unordered(x, y), NaN, Select(Equal(x, y), y, stepped))
}
