package defs

import (
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) CAbs() *Function {
	return definePolar(Function{
		Name: "CAbs", Device: "cabs", Doc: "the modulus of x", Exact: "hypot(xr, xi)",
		Tolerant: bodies(polar(func(z Complex) Float { return tolerantEuclideanNorm(z.Re, z.Im) })),
		Special:  []string{"CAbs(±Inf+NaNi) = +Inf", "CAbs(NaN±Infi) = +Inf", "CAbs(NaN+1i) = NaN", "CAbs(±0±0i) = 0"},
	}, func(z Complex) Float { return euclideanNorm(z.Re, z.Im) })
}

func (Catalog) CArg() *Function {
	return definePolar(Function{
		Name: "CArg", Device: "carg", Doc: "the argument of x, in [-Pi, Pi]", Exact: "atan2(xi, xr)",
		Special: []string{"CArg(x) = Atan2(imag(x), real(x))", "CArg(+0±0i) = ±0", "CArg(-0±0i) = ±Pi", "CArg(+Inf+NaNi) = NaN"},
	}, func(z Complex) Float { return atan2(z.Im, z.Re) })
}

func (Catalog) Conj() *Function {
	return define(Function{
		Name: "Conj", Family: ComplexFamily, Device: "conj", Doc: "the complex conjugate of x", Note: keepsNaN,
		Body: complexUnary(conj), Exact: "xr, -xi", CarriesNaN: true,
		Special: []string{"Conj(1+0i) = 1-0i"},
	})
}

// definePolar defines a polar coordinate, which has the type of a part.
func definePolar(f Function, coordinate func(z Complex) Float) *Function {
	f.Family, f.MaxULP = ComplexFamily, 1
	f.Note = "R must be the type of T's parts."
	f.I = &Types{"R", "num.Float", floatTypes.Elems}
	f.Admits = func(v Variant) bool { return v.I.Width() == v.T.Width() }
	f.Body = polar(coordinate)
	return define(f)
}

func polar(coordinate func(z Complex) Float) func(*Call) {
	return func(c *Call) { c.Output("dst", TypeI, coordinate(c.Complex("x")).Node) }
}

func conj(z Complex) Complex { return Complex{Re: z.Re, Im: Neg(z.Im)} }
