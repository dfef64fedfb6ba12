//go:build mpfr

package main

import (
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/check/mpfr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/format"
	"github.com/devmath-go/devmath/num"
)

// precision is the number of bits with which true results are computed.
const precision = 192

// An oracle knows a kernel's true results.
type oracle struct {
	suite.Kernel
	exact, scale *mpfr.Formula
}

func newOracle(k suite.Kernel) oracle {
	var variables []string
	for _, p := range k.Inputs() {
		if p.Elem.Parts() == 2 {
			variables = append(variables, p.Name+"r", p.Name+"i")
		} else {
			variables = append(variables, p.Name)
		}
	}
	parse := func(formula string) *mpfr.Formula {
		return mpfr.Parse(formula, k.T.Format(), variables...)
	}
	o := oracle{k, parse(k.Function.Exact), parse("0")}
	if scale := k.Function.ErrorScaleOf(k.T); scale != "" {
		o.scale = parse(scale)
	}
	o.exact.Mode = k.Mode
	return o
}

// covers reports whether the formula applies. It knows nothing of a NaN's bits. Annex G fixes no
// parts for two operands that are not finite, and a complex function has no bound where its scale is NaN.
func (o oracle) covers(c suite.Case) bool {
	twoComplex := o.T.Parts() == 2 && len(o.Inputs()) == 2
	for i, e := range suite.Parts(o.Inputs()) {
		if v := suite.Decode(e, c[i]); twoComplex && v-v != 0 || o.Function.CarriesNaN && v != v {
			return false
		}
	}
	return !twoComplex || !math.IsNaN(o.scale.Eval(o.arguments(c)...)[0].Float64())
}

// arguments returns the inputs exactly. A 64-bit integer is put together from halves, which a float64 holds.
func (o oracle) arguments(c suite.Case) (args []mpfr.Real) {
	for i, e := range suite.Parts(o.Inputs()) {
		v := mpfr.New(suite.Decode(e, c[i]), precision)
		if e.PartSize() == 8 && e.Kind() == ir.KindInt {
			v = v.Const(suite.Decode(e, c[i]&^math.MaxUint32)).Add(v.Const(float64(uint32(c[i]))))
		}
		args = append(args, v)
	}
	return args
}

var roundingFunctions = map[num.Rounding]string{
	num.ToNearestEven: "rint_roundeven", num.ToZero: "rint_trunc", num.ToNegativeInf: "rint_floor", num.ToPositiveInf: "rint_ceil",
}

// converted rounds v to an integer type, as Convert must.
func converted(e ir.Elem, v mpfr.Real, mode num.Rounding) mpfr.Real {
	bits := 8 * e.Size()
	lo, end := -ir.Pow2(bits-1), ir.Pow2(bits-1)
	if e.Unsigned() {
		lo, end = 0, 2*end
	}
	if math.IsNaN(v.Float64()) {
		if bits == 64 {
			return v.Const(-0x1p63)
		}
		return v.Const(0)
	}
	v = v.Apply(roundingFunctions[mode])
	return v.Apply("max", v.Const(lo)).Apply("min", v.Const(end).Sub(v.Const(1)))
}

// integerBits encodes a whole number that a float64 may not hold.
func integerBits(e ir.Elem, v mpfr.Real) uint64 {
	high := v.Scale(-32).Apply("rint_floor")
	bits := uint64(int64(high.Float64()))<<32 + uint64(v.Sub(high.Scale(32)).Float64())
	return bits & (1<<(8*e.PartSize()) - 1)
}

// want returns the true value of each part of the results.
func (o oracle) want(c suite.Case) (wants []suite.Want) {
	args := o.arguments(c)
	values, scale := o.exact.Eval(args...), o.scale.Eval(args...)[0]
	if o.T.Parts() == 2 && len(args) == 2 {
		o.applyAnnexG(c, values)
	}
	for i, e := range suite.Parts(o.Outputs()) {
		if e.Kind() != ir.KindFloat && o.Function.Family == defs.ConvertFamily {
			values[i] = converted(e, values[i], o.Mode)
		}
		if e.Kind() == ir.KindFloat {
			wants = append(wants, o.wantFloat(e.Format(), values[i], scale))
		} else {
			wants = append(wants, suite.Want{Bits: integerBits(e, values[i])})
		}
	}
	return wants
}

// wantFloat rounds a true value. Its ULP is that of the value or of the scale, whichever is larger.
func (o oracle) wantFloat(w format.Format, exact, scale mpfr.Real) suite.Want {
	rounded := exact.Round(w, o.Mode)
	if o.MaxULP == 0 {
		return suite.Want{Bits: w.Bits(rounded)}
	}
	exponent := w.MinExp()
	if exact.Regular() {
		exponent = max(exponent, min(exact.Exponent(), w.MaxExp()))
	}
	if scale.Regular() {
		exponent = max(exponent, scale.Exponent())
	}
	want := suite.Want{Bits: w.Bits(rounded), Unit: exponent - w.FractionBits}
	if !exact.Regular() || exact.Exponent() > w.MaxExp() {
		return want
	}
	nearest := exact.Const(rounded)
	if math.IsInf(rounded, 0) {
		nearest = exact.Const(math.Copysign(1, rounded)).Scale(w.MaxExp() + 1)
	}
	if offset := exact.Sub(nearest); offset.Regular() {
		const least = 1e-9 // keeps an inexact result from passing for exact
		want.Offset = offset.Scale(-want.Unit).Float64()
		want.Offset = math.Copysign(max(math.Abs(want.Offset), least), want.Offset)
	}
	return want
}

// references returns the special values, hard cases, and the worst that a short search finds.
func references(k suite.Kernel) (all []suite.Reference) {
	o := newOracle(k)
	// The 16-bit kernels and the conversions are many, and share their work with others, so they get fewer.
	// So do the correctly rounded functions, whose hardest cases are known.
	cases := slices.Concat(k.Grid(70), k.Hard(suite.Seeded(9), 24))
	if !k.T.Half() && k.Function.Family != defs.ConvertFamily && k.Function.Family != defs.CorrectFamily {
		cases = slices.Concat(k.Grid(330), k.Hard(suite.Seeded(9), 100))
	}
	cases = append(cases, hardestCases(k.Function)...)
	if k.MaxULP > 0.5 && !k.T.Half() {
		for _, f := range o.search(suite.Seeded(10), 20_000)[:12] {
			cases = append(cases, f.input)
		}
	}
	for _, c := range cases {
		if o.covers(c) {
			all = append(all, suite.Reference{Case: c, Want: o.want(c)})
		}
	}
	return all
}
