//go:build !mpfr

package main

import (
	"github.com/devmath-go/devmath/internal/check/mpfr"
	"github.com/devmath-go/devmath/internal/fit"
	"github.com/devmath-go/devmath/internal/ir"
)

// solve hands the whole job over to a build of this program that has MPFR.
func solve(ir.Width, fit.Recipe) fit.Result {
	mpfr.Require()
	panic("unreachable")
}
