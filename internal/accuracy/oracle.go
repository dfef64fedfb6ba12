//go:build mpfr

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/mpfr"
	"github.com/devmath-go/devmath/internal/suite"
)

const precision = 192

// An oracle knows a kernel's true results.
type oracle struct {
	suite.Kernel
	exact, scale *mpfr.Formula
}

func newOracle(k suite.Kernel) oracle {
	var variables []string
	for _, p := range k.Inputs() {
		for _, suffix := range [][]string{1: {""}, 2: {"r", "i"}}[p.Elem.Parts()] {
			variables = append(variables, p.Name+suffix)
		}
	}
	parse := func(formula string) *mpfr.Formula {
		return mpfr.Parse(strings.ReplaceAll(formula, "stored(", fmt.Sprintf("float%d(", k.T.Width())), variables...)
	}
	o := oracle{k, parse(k.Function.Exact), parse(cmp.Or(k.Function.ErrorScale, "0"))}
	o.exact.Mode = k.Mode
	return o
}

// covers reports whether the formula applies. It knows nothing of a NaN's bits, nor of Annex G.
func (o oracle) covers(c suite.Case) bool {
	for i, e := range suite.Parts(o.Inputs()) {
		if v := suite.Decode(e, c[i]); e.Parts() == 2 && v-v != 0 || o.Function.CarriesNaN && v != v {
			return false
		}
	}
	return true
}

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

// integerBits encodes a whole number that a float64 may not hold.
func integerBits(e ir.Elem, v mpfr.Real) uint64 {
	high := v.Scale(-32).Apply("rint_floor")
	bits := uint64(int64(high.Float64()))<<32 + uint64(v.Sub(high.Scale(32)).Float64())
	return bits & (1<<(8*e.PartSize()) - 1)
}

func (o oracle) want(c suite.Case) (wants []suite.Want) {
	args := o.arguments(c)
	values, scale := o.exact.Eval(args...), o.scale.Eval(args...)[0]
	for i, e := range suite.Parts(o.Outputs()) {
		if e.Kind() == ir.KindFloat {
			wants = append(wants, o.wantFloat(e.Width(), values[i], scale))
		} else {
			wants = append(wants, suite.Want{Bits: integerBits(e, values[i])})
		}
	}
	return wants
}

func (o oracle) wantFloat(w ir.Width, exact, scale mpfr.Real) suite.Want {
	rounded := exact.Round(w, o.Mode)
	if o.Function.MaxULP == 0 {
		return suite.Want{Bits: w.Bits(rounded)}
	}
	exponent := w.MinExp()
	if exact.Regular() {
		exponent = max(exponent, min(exact.Exponent(), w.MaxExp()))
	}
	if scale.Regular() {
		exponent = max(exponent, scale.Exponent())
	}
	want := suite.Want{Bits: w.Bits(rounded), Unit: exponent - w.FractionBits()}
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
	cases := slices.Concat(k.Grid(330), k.Hard(suite.Seeded(9), 200))
	for _, f := range o.search(suite.Seeded(10), 20_000)[:16] {
		cases = append(cases, f.input)
	}
	for _, c := range cases {
		if o.covers(c) {
			all = append(all, suite.Reference{Case: c, Want: o.want(c)})
		}
	}
	return all
}
