package suite

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// TestDocumentedCases holds each function to the special cases that its doc comment lists.
func TestDocumentedCases(t *testing.T) {
	eachKernel(t, Elementwise(), func(t *testing.T, k Kernel) {
		for _, text := range k.Function.Special {
			for _, signed := range slices.Compact([]string{strings.ReplaceAll(text, "±", "+"), strings.ReplaceAll(text, "±", "-")}) {
				for _, fault := range checkSpecialCase(k, signed) {
					t.Errorf("%s: %s", signed, fault)
				}
			}
		}
	})
}

// The check itself must see a claim that is false, empty or not understood.
func TestFalseSpecialCases(t *testing.T) {
	kernels, _ := Matching("Pow")
	for text, fault := range map[string]string{
		"Pow(2, 2) = 5":                              "want",
		"Pow(x, 1) = x with the sign of 1":           "want",
		"Pow(x, y) = NaN for x < 0":                  "want",
		"Pow(-0, y) = +0 for an odd y > 0":           "want",
		"Pow(-Inf, y) = Pow(+0, -y)":                 "want",
		"Pow(x, 0) = 1 for any x, and 2 for x = 1":   "no input",
		"Pow(x, y) = 1 for x > 1 and x < 0":          "no input",
		"Pow(x, y) = 1 for a prime y":                "not understood",
		"Pow(x, 0) = one":                            "not understood",
		"Pow(x, y) is small":                         "not understood",
		"Pow(1, y) = 1 for y > 0, and 2 for other y": "want",
	} {
		if faults := checkSpecialCase(kernels[0], text); len(faults) == 0 || !strings.Contains(faults[0], fault) {
			t.Errorf("%s: faults %q, want one with %q", text, faults, fault)
		}
	}
}

// checkSpecialCase tries a case on every back end, with many values for its variables, and returns what is wrong.
func checkSpecialCase(k Kernel, text string) (faults []string) {
	defer func() {
		if p := recover(); p != nil {
			faults = append(faults, string(p.(notUnderstood))+" is not understood")
		}
	}()
	s := parseSpecialCase(text)
	var cases []Case
	var wants [][]uint64
	used := make([]bool, len(s.clauses))
	for _, b := range bindings(k, s.arguments) {
		inputs, exact := b.encode(k.Inputs(), s.arguments)
		i := slices.IndexFunc(s.clauses, func(c clause) bool { return b.satisfies(c.condition) })
		if i < 0 || !exact && len(b.values) > 0 {
			continue
		}
		want, _ := b.encode(k.Outputs(), s.clauses[i].results)
		cases, wants, used[i] = append(cases, inputs), append(wants, want), true
	}
	if i := slices.Index(used, false); i >= 0 {
		return []string{"no input reaches " + s.clauses[i].condition}
	}
	eachBackEnd(k, func(backEnd string, call func([]Slice)) {
		outputs := k.Run(call, cases)
		for i, c := range cases {
			if got := Row(outputs, i); !slices.Equal(got, wants[i]) {
				faults = append(faults, backEnd+": f("+Describe(k.Inputs(), c)+") = "+
					Describe(k.Outputs(), got)+", want "+Describe(k.Outputs(), wants[i]))
				return
			}
		}
	})
	return faults
}

// bindings returns every combination of trial values for the variables among the arguments.
func bindings(k Kernel, arguments []string) []binding {
	all := []binding{{k, map[string]complex128{}}}
	for i, argument := range arguments {
		name := variable.FindString(argument)
		if name == "" {
			continue
		}
		values := trialValues(k.Inputs()[i].Elem)
		if argument != name { // it is n+0.5, which a float64 must hold
			values = slices.DeleteFunc(values, func(n complex128) bool { return math.Abs(real(n)) >= 0x1p52 })
		}
		if len(arguments) > 2 {
			values = values[:7] // zeros, infinities, NaN and ±1
		}
		var longer []binding
		for _, b := range all {
			for _, v := range values {
				next := binding{k, maps.Clone(b.values)}
				next.values[name] = v
				longer = append(longer, next)
			}
		}
		all = longer
	}
	return all
}

// trialValues returns values that type e holds: special ones, and those on both sides of each condition.
func trialValues(e ir.Elem) (values []complex128) {
	f := ir.Float32.Format()
	if e.Kind() == ir.KindFloat {
		f = e.Format()
	}
	allWhole := ir.Pow2(f.FractionBits) // from here on, every float is whole
	parts := specials(f)
	for _, v := range []float64{1 + 1/allWhole, 1 - 0.5/allWhole, 2 + 2/allWhole, 2.5, 4, 101, allWhole - 0.5, 2*allWhole - 1, 2 * allWhole} {
		parts = append(parts, v, -v)
	}
	if e.Kind() == ir.KindInt { // keep those whose negatives are integers too
		parts = slices.DeleteFunc(parts, func(v float64) bool { return math.Abs(v) > math.MaxInt32 })
	}
	for i, v := range parts {
		parts[i] = Decode(e, Encode(e, v))
	}
	for _, re := range parts {
		if e.Parts() == 1 {
			values = append(values, complex(re, 0))
			continue
		}
		for _, im := range parts {
			values = append(values, complex(re, im))
		}
	}
	return values
}

// encode evaluates a term for each parameter. It also reports whether their types hold the values exactly.
func (b binding) encode(params []ir.Param, terms []string) (bits []uint64, exact bool) {
	if len(terms) != len(params) {
		panic(notUnderstood(strings.Join(terms, ", ")))
	}
	exact = true
	for i, p := range params {
		z := b.value(terms[i])
		for _, v := range []float64{real(z), imag(z)}[:p.Elem.Parts()] {
			if v != v {
				v = ir.NaN
			}
			if p.Output && b.kernel.Function.Family == defs.CorrectFamily { // Pi/2 is rounded in the mode
				v = p.Elem.Format().Value(ir.BitsIn(p.Elem.Format(), v, b.kernel.Mode))
			}
			bits = append(bits, Encode(p.Elem, v))
			exact = exact && (math.IsNaN(v) || Decode(p.Elem, Encode(p.Elem, v)) == v)
		}
	}
	return bits, exact
}
