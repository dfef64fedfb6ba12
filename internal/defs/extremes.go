package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) Fmax() *Function {
	return define(Function{
		Name: "Fmax", Family: ExactFamily, Device: "fmax max fmaxbf16", Doc: "the larger of x and y",
		Body: binary(ignoringNaN(Greatest)), Exact: "max(x, y)",
		Special: []string{"Fmax(x, NaN) = x", "Fmax(NaN, x) = x", "Fmax(-0, +0) = +0", "Fmax(+0, -0) = +0"},
	})
}

func (Catalog) Fmin() *Function {
	return define(Function{
		Name: "Fmin", Family: ExactFamily, Device: "fmin min fminbf16", Doc: "the smaller of x and y",
		Body: binary(ignoringNaN(Least)), Exact: "min(x, y)",
		Special: []string{"Fmin(x, NaN) = x", "Fmin(NaN, x) = x", "Fmin(-0, +0) = -0", "Fmin(+0, -0) = -0"},
	})
}

func (Catalog) MaxMag() *Function {
	return define(Function{
		Name: "MaxMag", Family: ExactFamily, Device: "maxmag", Doc: "that of x and y which has the larger magnitude, or Fmax(x, y) if neither has",
		Body:  binary(ignoringNaN(GreatestMagnitude)),
		Exact: "when(abs(x) > abs(y), x, when(abs(y) > abs(x), y, max(x, y)))",
	})
}

func (Catalog) MinMag() *Function {
	return define(Function{
		Name: "MinMag", Family: ExactFamily, Device: "minmag", Doc: "that of x and y which has the smaller magnitude, or Fmin(x, y) if neither has",
		Body:  binary(ignoringNaN(LeastMagnitude)),
		Exact: "when(abs(x) < abs(y), x, when(abs(y) < abs(x), y, min(x, y)))",
	})
}

func (Catalog) Saturate() *Function {
	return define(Function{
		Name: "Saturate", Family: ExactFamily, Device: "__saturatef", Doc: "x limited to [+0, 1]",
		Body:    unary(func(x Float) Float { return Clamp(x, 0, 1) }),
		Exact:   "when(x > 0, min(x, 1), 0)",
		Special: []string{"Saturate(-0) = +0", "Saturate(NaN) = +0"},
	})
}

// ignoringNaN returns the extreme of x and y, or the one that is not NaN.
func ignoringNaN(e Extreme) func(x, y Float) Float {
	return func(x, y Float) Float { return Rare(Unordered(x, y), Canonical(Select(IsNaN(x), y, x)), e.Of(x, y)) }
}
