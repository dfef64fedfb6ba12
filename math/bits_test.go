package math_test

import (
	"maps"
	"strconv"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/math"
)

// A call is a function of the drop-in, on the inputs of a kernel. It returns the first output.
type call func(suite.Case) float64

func unary(f func(float64) float64) call {
	return func(c suite.Case) float64 { return f(math.Float64frombits(c[0])) }
}

func binary(f func(x, y float64) float64) call {
	return func(c suite.Case) float64 { return f(math.Float64frombits(c[0]), math.Float64frombits(c[1])) }
}

func first[Second float64 | int](f func(float64) (float64, Second)) call {
	return unary(func(x float64) float64 { y, _ := f(x); return y })
}

// calls is keyed by the name in vecmath.
var calls = map[string]call{
	"Exp": unary(math.Exp), "Exp2": unary(math.Exp2), "Expm1": unary(math.Expm1), "Pow": binary(math.Pow),
	"Log": unary(math.Log), "Log2": unary(math.Log2), "Log10": unary(math.Log10), "Log1p": unary(math.Log1p),
	"Sqrt": unary(math.Sqrt), "Cbrt": unary(math.Cbrt), "Hypot": binary(math.Hypot),
	"Sin": unary(math.Sin), "Cos": unary(math.Cos), "Tan": unary(math.Tan), "Sincos": first(math.Sincos),
	"Asin": unary(math.Asin), "Acos": unary(math.Acos), "Atan": unary(math.Atan), "Atan2": binary(math.Atan2),
	"Sinh": unary(math.Sinh), "Cosh": unary(math.Cosh), "Tanh": unary(math.Tanh),
	"Asinh": unary(math.Asinh), "Acosh": unary(math.Acosh), "Atanh": unary(math.Atanh),
	"Erf": unary(math.Erf), "Erfc": unary(math.Erfc), "Erfinv": unary(math.Erfinv), "Erfcinv": unary(math.Erfcinv),
	"Gamma": unary(math.Gamma), "Lgamma": first(math.Lgamma),
	"J0": unary(math.J0), "J1": unary(math.J1), "Y0": unary(math.Y0), "Y1": unary(math.Y1),

	"Abs": unary(math.Abs), "Copysign": binary(math.Copysign), "Logb": unary(math.Logb), "Frexp": first(math.Frexp),
	"Floor": unary(math.Floor), "Ceil": unary(math.Ceil), "Trunc": unary(math.Trunc), "Modf": first(math.Modf),
	"Round": unary(math.Round), "RoundToEven": unary(math.RoundToEven),
	"Mod": binary(math.Mod), "Remainder": binary(math.Remainder),
	"Ldexp": func(c suite.Case) float64 {
		return math.Ldexp(math.Float64frombits(c[0]), int(min(max(int64(c[1]), math.MinInt), math.MaxInt)))
	},
}

func same(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func TestBitsOfVecmath(t *testing.T) {
	// Go documents other values for these, and its own tests check them.
	differsAtNegativeInfinity := map[string]bool{"Lgamma": true, "J1": true}
	for name, call := range calls {
		kernels, err := suite.Matching(name)
		tested := 0
		for _, k := range kernels {
			if k.T != ir.Float64 || k.I == ir.Int32 {
				continue
			}
			cases := k.DigestCases()
			for i, want := range suite.View[float64](k.Run(k.Vector, cases)[0]) {
				if differsAtNegativeInfinity[name] && math.IsInf(math.Float64frombits(cases[i][0]), -1) {
					continue
				}
				if tested++; !same(call(cases[i]), want) {
					t.Errorf("%s(%s) = %x, want %x", name, suite.Describe(k.Inputs(), cases[i]), call(cases[i]), want)
					break
				}
			}
		}
		if tested == 0 {
			t.Errorf("%s: no inputs (%v)", name, err)
		}
	}
}

func TestPow10IsTheConstant(t *testing.T) {
	for n := -22; n <= 22; n++ {
		if want, _ := strconv.ParseFloat("1e"+strconv.Itoa(n), 64); math.Pow10(n) != want {
			t.Errorf("Pow10(%d) = %v", n, math.Pow10(n))
		}
	}
}

func TestLdexpOfExtremeExponents(t *testing.T) {
	if up, down := math.Ldexp(2, math.MaxInt), math.Ldexp(0.25, math.MinInt); !math.IsInf(up, 1) || down != 0 {
		t.Errorf("got %v and %v, want +Inf and 0", up, down)
	}
}

// otherCalls are the functions that have no bits in common with vecmath, by their own names.
var otherCalls = map[string]call{
	"Jn":  unary(func(x float64) float64 { return math.Jn(2, x) + math.Jn(-40, x) }),
	"Yn":  unary(func(x float64) float64 { return math.Yn(2, x) + math.Yn(-40, x) }),
	"Max": binary(math.Max), "Min": binary(math.Min), "Dim": binary(math.Dim), "Nextafter": binary(math.Nextafter),
	"Nextafter32": unary(func(x float64) float64 { return float64(math.Nextafter32(float32(x), 0)) }),
	"FMA":         binary(func(x, y float64) float64 { return math.FMA(x, y, x) }),
	"Pow10":       unary(func(x float64) float64 { return math.Pow10(math.Ilogb(x)) }),
}

func TestNoAllocation(t *testing.T) {
	calls := maps.Clone(calls)
	maps.Copy(calls, otherCalls)
	for _, x := range []float64{0.5, -3, 1e300, math.NaN()} {
		c := suite.Case{math.Float64bits(x), math.Float64bits(2)}
		var allocating []string
		for name, call := range calls {
			if testing.AllocsPerRun(3, func() { call(c) }) > 0 {
				allocating = append(allocating, name)
			}
		}
		if allocating != nil {
			t.Errorf("for %v, these allocate: %s", x, strings.Join(allocating, ", "))
		}
	}
}
