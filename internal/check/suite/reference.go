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
	exact, relative := want.Offset == 0, f.ErrorScale == ""
	switch {
	case bits == want.Bits && k.MaxULP == 0, f.CarriesNaN && e.Kind() == ir.KindFloat && got != got && rounded != rounded:
		return 0
	case bits == want.Bits:
		return math.Abs(want.Offset)
	case e.Kind() != ir.KindFloat, k.MaxULP <= 0.5, got != got, rounded != rounded,
		exact && f.KeepsExact,
		exact && (rounded == 0 || math.IsInf(rounded, 0)) && (relative || e.Parts() == 1),
		relative && math.Signbit(got) != math.Signbit(rounded),
		f.Limit != 0 && math.Abs(got) > f.Limit:
		return ir.Inf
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

// A Reference is a case with its true results.
type Reference struct {
	Case Case
	Want []Want
}

// ReferenceFile returns the path of the kernel's references, from this package's folder.
// The hyphen keeps Log-BF16 from Logb-F16 where case does not count.
func (k Kernel) ReferenceFile() string {
	return "testdata/reference/" + strings.Replace(k.Name, k.Function.Name, k.Function.Name+"-", 1) + ".txt"
}

// ReferenceHeader is the first line of that file. It names all that the values depend on.
func (k Kernel) ReferenceHeader() string {
	return strings.TrimSuffix("# MPFR: "+k.Function.Exact+"; scale "+k.Function.ErrorScale, "; scale ") + "\n"
}

// String returns a line of a reference file: the inputs, then bits:offset:unit for each result.
func (r Reference) String() string {
	var fields []string
	for _, bits := range r.Case {
		fields = append(fields, fmt.Sprintf("%x", bits))
	}
	for _, w := range r.Want {
		fields = append(fields, fmt.Sprintf("%x:%.3g:%d", w.Bits, w.Offset, w.Unit))
	}
	return strings.Join(fields, " ")
}

// ParseReference is the inverse of [Reference.String].
func ParseReference(line string) (r Reference, err error) {
	for field := range strings.FieldsSeq(line) {
		var w Want
		if strings.Contains(field, ":") {
			_, err = fmt.Sscanf(field, "%x:%g:%d", &w.Bits, &w.Offset, &w.Unit)
			r.Want = append(r.Want, w)
		} else {
			_, err = fmt.Sscanf(field, "%x", &w.Bits)
			r.Case = append(r.Case, w.Bits)
		}
		if err != nil {
			return r, fmt.Errorf("reference %q: %w", line, err)
		}
	}
	return r, nil
}
