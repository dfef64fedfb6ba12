//go:build mpfr

package mpfr

import (
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// composites are the functions of formulas that MPFR lacks.
var composites = map[string]func(args []Real) Real{
	"float32": func(a []Real) Real { return a[0].Const(a[0].Round(ir.W32, num.ToNearestEven)) },
	"float64": func(a []Real) Real { return a[0].Const(a[0].Float64()) },
	"quo":     func(a []Real) Real { return lowQuotient(a[0], a[1]) },
}

// lowQuotient returns the low 7 bits of x/y rounded to even, with its sign; 0 if there is none.
func lowQuotient(x, y Real) Real {
	x = x.Apply("fmod", y.Scale(7))
	q := x.Sub(x.Apply("remainder", y)).Div(y).Apply("fmod", x.Const(128))
	if !q.Regular() {
		return x.Const(0)
	}
	return q
}
