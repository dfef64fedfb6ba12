package suite

import (
	"fmt"
	"math"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
)

// A Want is the true value of one part of a result.
type Want struct {
	Bits   uint64  // the correctly rounded value
	Offset float64 // from that to the true value, in units; zero only if they are equal
	Unit   int     // the base-2 logarithm of one ULP
}

// Error returns how many ULP the results are from the true values, at worst.
// It is infinite if one of them breaks a rule that leaves no room for error.
func (k Kernel) Error(got []uint64, want []Want) (ulp float64) {
	for i, e := range Parts(k.Outputs()) {
		ulp = max(ulp, k.partError(e, got[i], want[i]))
	}
	return ulp
}

func (k Kernel) partError(e ir.Elem, bits uint64, want Want) float64 {
	f, w := k.Function, e.Format()
	got, rounded := w.Value(bits), w.Value(want.Bits)
	exact, relative := want.Offset == 0, f.ErrorScaleOf(k.T) == ""
	switch {
	case bits == want.Bits && k.MaxULP == 0, f.CarriesNaN && e.Kind() == ir.KindFloat && got != got && rounded != rounded:
		return 0
	case bits == want.Bits:
		return math.Abs(want.Offset)
	case e.Kind() != ir.KindFloat, k.MaxULP <= 0.5, got != got, rounded != rounded, exact && f.KeepsExact:
		return ir.Inf // only one result is right
	case exact && (rounded == 0 || math.IsInf(rounded, 0)) && (relative || e.Parts() == 1):
		return ir.Inf // a true zero or pole is missed
	case relative && math.Signbit(got) != math.Signbit(rounded), f.Limit != 0 && math.Abs(got) > f.Limit:
		return ir.Inf // the sign is wrong, or the result is outside the function's range
	}
	// An infinity stands for the first power of two that overflows.
	units := func(v float64) float64 {
		if math.IsInf(v, 0) {
			return math.Copysign(ir.Pow2(w.MaxExp()+1-want.Unit), v)
		}
		return math.Ldexp(v, -want.Unit)
	}
	return math.Abs(units(got) - units(rounded) - want.Offset)
}

// Describe returns the parts of some parameters as numbers.
func Describe(params []ir.Param, bits []uint64) string {
	var texts []string
	for i, e := range Parts(params) {
		switch v := Decode(e, bits[i]); {
		case e.Kind() != ir.KindFloat:
			texts = append(texts, fmt.Sprint(int64(e.Extend(bits[i]))))
		case v != v && bits[i] != e.Format().Bits(v):
			texts = append(texts, fmt.Sprintf("NaN(%#x)", bits[i]))
		default:
			texts = append(texts, fmt.Sprintf("%x", v))
		}
	}
	return strings.Join(texts, ", ")
}
