//go:build mpfr

package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/check/mpfr"
	"github.com/devmath-go/devmath/internal/fit"
	"github.com/devmath-go/devmath/internal/ir"
)

// A column is a function's weighted values on the grid.
type column []mpfr.Real

func (c column) dot(d column) mpfr.Real {
	sum := c[0].Const(0)
	for i := range c {
		sum = c[i].Apply("fma", d[i], sum)
	}
	return sum
}

// minus returns c - factor·d.
func (c column) minus(factor mpfr.Real, d column) column {
	factor = factor.Apply("neg")
	out := make(column, len(c))
	for i := range c {
		out[i] = factor.Apply("fma", d[i], c[i])
	}
	return out
}

func (c column) floats(scale int) []float64 {
	out := make([]float64, len(c))
	for i := range c {
		out[i] = c[i].Scale(scale).Float64()
	}
	return out
}

// solveMinimax rounds the coefficients one at a time from the constant up, and each time fits the higher
// ones again, so that they make up for it. With the powers made orthonormal from the highest down,
// each of those fits is a projection, which Lawson's iteration then levels.
func solveMinimax(w ir.Width, m fit.Minimax) fit.Result {
	// Sample the weighted function and the weighted powers of x at Chebyshev points.
	points := 2 * (60 + 8*m.Terms)
	formula := mpfr.Parse(m.Of+", "+m.Weight, w.Format(), "x")
	lo, hi := asStated(m.Lo), asStated(m.Hi)
	residual, powers := make(column, points), make([]column, m.Terms)
	for i := range points {
		x := mpfr.New((lo+hi)/2+(hi-lo)/2*math.Cos(math.Pi*(float64(i)+0.5)/float64(points)), precision)
		values := formula.Eval(x)
		power := values[1]
		residual[i] = values[0].Mul(power)
		for k := range powers {
			powers[k], power = append(powers[k], power), power.Mul(x)
		}
	}

	// Gram-Schmidt, from the highest power down: basis[k:] spans the powers from k up.
	basis, norms := make([]column, m.Terms), make([]mpfr.Real, m.Terms)
	rough := make([][]float64, m.Terms)
	for k, c := range slices.Backward(powers) {
		for _, b := range basis[k+1:] {
			c = c.minus(c.dot(b), b)
		}
		norms[k] = c.dot(c).Apply("sqrt")
		for _, v := range c {
			basis[k] = append(basis[k], v.Div(norms[k]))
		}
		rough[k] = basis[k].floats(0)
	}

	// Of basis[k:], only basis[k] holds the power k, so its share of the fit gives that coefficient.
	coefficients := make([]float64, m.Terms)
	for k := range coefficients {
		rest := residual
		for _, b := range basis[k:] {
			rest = rest.minus(rest.dot(b), b)
		}
		share := residual.dot(basis[k])
		if size := rest.dot(rest).Apply("sqrt"); size.Regular() {
			level := lawson(rough[k:], rest.floats(-size.Exponent()))[0]
			share = share.Add(share.Const(level).Scale(size.Exponent()))
		}
		coefficients[k] = nearest(w, share.Div(norms[k]))
		residual = residual.minus(share.Const(coefficients[k]), powers[k])
	}
	errors := residual.floats(w.FractionBits() + 1)
	return fit.Result{Numbers: coefficients, Error: fmt.Sprintf("%.3f ULP", max(slices.Max(errors), -slices.Min(errors)))}
}

// lawson returns the combination of the basis that is nearest the target in the maximum norm:
// least squares, with each point's weight multiplied by its error after every round.
func lawson(basis [][]float64, target []float64) []float64 {
	const rounds, floor = 100, 1e-9
	weights := slices.Repeat([]float64{1}, len(target))
	var combination []float64
	for range rounds {
		system := make([][]float64, len(basis))
		for j, row := range basis {
			for _, other := range append(slices.Clip(basis), target) {
				sum := 0.0
				for i, weight := range weights {
					sum += weight * row[i] * other[i]
				}
				system[j] = append(system[j], sum)
			}
		}
		combination = eliminate(system)
		for i, miss := range target {
			for j, c := range combination {
				miss -= c * basis[j][i]
			}
			weights[i] *= math.Abs(miss)
		}
		largest := slices.Max(weights)
		for i := range weights {
			weights[i] = weights[i]/largest + floor
		}
	}
	return combination
}

// eliminate solves a positive definite system whose last column is the right-hand side.
func eliminate(system [][]float64) []float64 {
	for j, pivot := range system {
		for i, row := range system {
			if factor := row[j] / pivot[j]; i != j {
				for k := range row {
					row[k] -= factor * pivot[k]
				}
			}
		}
	}
	solution := make([]float64, len(system))
	for j, row := range system {
		solution[j] = row[len(system)] / row[j]
	}
	return solution
}
