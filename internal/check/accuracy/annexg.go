//go:build mpfr

package main

import (
	"math"

	"github.com/devmath-go/devmath/internal/check/mpfr"
	"github.com/devmath-go/devmath/internal/check/suite"
)

// applyAnnexG amends MPC's value of a function of one complex argument. It adds the cases that
// C23 changed, and takes from the kernel each sign that the annex leaves open.
func (o oracle) applyAnnexG(c suite.Case, values []mpfr.Real) {
	name, x, y, re, im := o.Function.Name, suite.Decode(o.T, c[0]), suite.Decode(o.T, c[1]), 0, 1
	// The annex defines the circular functions by rotation.
	switch name {
	case "CSin", "CTan", "CAsin", "CAtan":
		name, x, y, re, im = name+"h", y, x, im, re
	case "CCos":
		name, x, y = "CCosh", -y, x
	}
	infinite, noAngle := math.IsInf(x, 0), y-y != 0

	switch like := values[0]; {
	case name == "CTanh" && x == 0 && noAngle:
		values[re] = like.Const(x)
	case name == "CAcosh" && x == 0 && y != y:
		values[im] = like.Const(1).Apply("asin")
	}

	open := map[string][2]bool{
		"CSqrt":  {false, y != y},
		"CExp":   {infinite && noAngle, infinite && noAngle},
		"CSinh":  {noAngle, false},
		"CCosh":  {math.IsInf(y, 0), noAngle || x != x},
		"CTanh":  {false, noAngle},
		"CAcos":  {false, y != y},
		"CAcosh": {false, y != y},
		"CAsinh": {x != x, false},
		"CAtanh": {x != x, false},
	}[name]
	for i, part := range []int{re, im} {
		if open[i] {
			got := suite.Row(o.Run(o.Vector, []suite.Case{c}), 0)[part]
			values[part] = values[part].Apply("copysign", values[part].Const(math.Copysign(1, suite.Decode(o.T, got))))
		}
	}
}
