package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

var _ = define(Function{
	Name: "Fmax", Family: ExactFamily, Device: "fmax max fmaxbf16", Doc: "the larger of x and y",
	Body: binary(fmax), Exact: "max(x, y)",
	Special: []string{"Fmax(x, NaN) = Fmax(NaN, x) = x", "Fmax(-0, +0) = +0", "Fmax(+0, -0) = +0"},
})

var _ = define(Function{
	Name: "Fmin", Family: ExactFamily, Device: "fmin min fminbf16", Doc: "the smaller of x and y",
	Body: binary(fmin), Exact: "min(x, y)",
	Special: []string{"Fmin(x, NaN) = Fmin(NaN, x) = x", "Fmin(-0, +0) = -0", "Fmin(+0, -0) = -0"},
})

var _ = define(Function{
	Name: "MaxMag", Family: ExactFamily, Device: "maxmag", Doc: "that of x and y which has the larger magnitude, or Fmax(x, y) if neither has",
	Body:  binary(func(x, y Float) Float { return byMagnitude(x, y, x, y, fmax(x, y)) }),
	Exact: "when(abs(x) > abs(y), x, when(abs(y) > abs(x), y, max(x, y)))",
})

var _ = define(Function{
	Name: "MinMag", Family: ExactFamily, Device: "minmag", Doc: "that of x and y which has the smaller magnitude, or Fmin(x, y) if neither has",
	Body:  binary(func(x, y Float) Float { return byMagnitude(x, y, y, x, fmin(x, y)) }),
	Exact: "when(abs(x) < abs(y), x, when(abs(y) < abs(x), y, min(x, y)))",
})

var _ = define(Function{
	Name: "Saturate", Family: ExactFamily, Device: "__saturatef", Doc: "x limited to [+0, 1]",
	Body:    unary(func(x Float) Float { return Clamp(x, 0, 1) }),
	Exact:   "when(x > 0, min(x, 1), 0)",
	Special: []string{"Saturate(-0) = +0", "Saturate(NaN) = +0"},
	Typical: []Range{{Lo: -1, Hi: 2}},
})

// Max and Min give their second operand for a tie, so in both orders they give both zeros.

func fmax(x, y Float) Float {
	return ignoringNaN(x, y, FromBits(And(Bits(Max(x, y)), Bits(Max(y, x)))))
}

func fmin(x, y Float) Float {
	return ignoringNaN(x, y, FromBits(Or(Bits(Min(x, y)), Bits(Min(y, x)))))
}

func ignoringNaN(x, y, ordered Float) Float {
	return Rare(Unordered(x, y), Canonical(Select(IsNaN(x), y, x)), ordered)
}

func byMagnitude(x, y, ifLarger, ifSmaller, otherwise Float) Float {
	larger := Greater(Abs(x), Abs(y))
	return Rare(larger.Or(Less(Abs(x), Abs(y))).Not(), otherwise, Select(larger, ifLarger, ifSmaller))
}
