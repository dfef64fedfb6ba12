//go:build mpfr

package mpfr

import (
	"math"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/format"
	"github.com/devmath-go/devmath/num"
)

// composites are the functions of formulas that MPFR lacks.
var composites = map[string]func(args []Real) Real{
	"exponent": func(a []Real) Real { return a[0].Const(float64(a[0].Exponent())) },
	"signbit":  func(a []Real) Real { return a[0].truth(a[0].c.sign < 0) },
	"quo":      func(a []Real) Real { return lowQuotient(a[0], a[1]) },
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

// inFormat are the functions of formulas that depend on the format.
var inFormat = map[string]func(f format.Format, args []Real) Real{
	"stored": func(f format.Format, a []Real) Real { return a[0].Const(a[0].Round(f, num.ToNearestEven)) },
	"nextafter": func(f format.Format, a []Real) Real {
		from, to := a[0].Float64(), a[1].Float64()
		mode := num.ToNegativeInf
		if from < to {
			mode = num.ToPositiveInf
		}
		if from == to {
			return a[1]
		}
		return a[0].Const(f.Value(ir.BitsIn(f, math.Nextafter(from, to), mode)))
	},
}
