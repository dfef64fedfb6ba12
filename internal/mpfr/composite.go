//go:build mpfr

package mpfr

import (
	"math"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// composites are the functions of formulas that MPFR lacks.
var composites = map[string]func(args []Real) Real{
	"float32":     func(a []Real) Real { return a[0].Const(a[0].Round(ir.W32, num.ToNearestEven)) },
	"float64":     func(a []Real) Real { return a[0].Const(a[0].Float64()) },
	"exponent":    func(a []Real) Real { return a[0].Const(float64(a[0].Exponent())) },
	"signbit":     func(a []Real) Real { return a[0].truth(a[0].c.sign < 0) },
	"nextafter32": func(a []Real) Real { return nextafter(ir.W32, a[0], a[1]) },
	"nextafter64": func(a []Real) Real { return nextafter(ir.W64, a[0], a[1]) },
	"quo":         func(a []Real) Real { return lowQuotient(a[0], a[1]) },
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

func nextafter(w ir.Width, x, y Real) Real {
	from, to := x.Float64(), y.Float64()
	if from == to {
		return y
	}
	return x.Const(ir.ByWidth(w, float64(math.Nextafter32(float32(from), float32(to))), math.Nextafter(from, to)))
}
