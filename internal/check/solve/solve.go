//go:build mpfr

package main

import (
	"fmt"
	"math"
	"strconv"

	"github.com/devmath-go/devmath/internal/check/mpfr"
	"github.com/devmath-go/devmath/internal/fit"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// precision outlasts the cancellation in formulas such as (sin(x)-x)/x³ near 0.
const precision = 384

func solve(w ir.Width, r fit.Recipe) fit.Result {
	switch r := r.(type) {
	case fit.Constants:
		return solveConstants(w, r)
	case fit.Minimax:
		return solveMinimax(w, r)
	case fit.Anchor:
		return solveAnchor(w, r)
	}
	panic(fmt.Sprintf("solve: a recipe of type %T", r))
}

func nearest(w ir.Width, x mpfr.Real) float64 { return x.Round(w.Format(), num.ToNearestEven) }

// asStated rounds the end of an interval as the recipe's text does.
func asStated(x float64) float64 {
	x, _ = strconv.ParseFloat(fmt.Sprintf("%.6g", x), 64)
	return x
}

func solveConstants(w ir.Width, c fit.Constants) fit.Result {
	formula := mpfr.Parse(c.Formula, w.Format(), "j")
	values := make([]float64, c.Parts*c.Entries)
	for j := range c.Entries {
		rest := formula.Eval(mpfr.New(float64(j), mpfr.MaxPrecision))[0]
		for part := range c.Parts {
			v := nearest(w, rest)
			values[part*c.Entries+j], rest = v, rest.Sub(rest.Const(v))
		}
	}
	return fit.Result{Numbers: values}
}

// solveAnchor tries evenly spaced points, and keeps the one with the least cost.
func solveAnchor(w ir.Width, a fit.Anchor) fit.Result {
	const candidates = 4096
	formula := mpfr.Parse(a.Of, w.Format(), "x")
	at := func(x float64) mpfr.Real { return formula.Eval(mpfr.New(x, precision/2))[0] }
	lo, hi := asStated(a.Lo), asStated(a.Hi)
	first, last := at(lo).Float64(), at(hi).Float64()
	var best []float64
	var bestMiss, bestCost float64
	for i := range candidates {
		x := lo + (hi-lo)*(float64(i)+0.5)/candidates
		if a.Grid != 0 {
			x = math.Round(x/a.Grid) * a.Grid
		}
		x = w.Round(x)
		exact := at(x)
		y := nearest(w, exact)
		miss := math.Abs(exact.Sub(exact.Const(y)).Scale(w.FractionBits() - exact.Exponent()).Float64())
		// Rounding errors in the distance from the anchor's value grow with that distance.
		cost := miss + max(math.Abs(y/first-1), math.Abs(y/last-1))
		if best == nil || cost < bestCost {
			best, bestMiss, bestCost = []float64{x, y}, miss, cost
		}
	}
	return fit.Result{Numbers: best, Error: fmt.Sprintf("%.3f ULP", bestMiss)}
}
