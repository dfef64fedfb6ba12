package suite

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// This file reads the small part of English in which special cases are written, as
// docs/adding-a-function.md describes it. Its functions panic with notUnderstood at anything else.

type notUnderstood string

// A specialCase is "F(arguments) = results for condition, and results for condition".
// The first clause whose condition holds gives the results.
type specialCase struct {
	arguments []string
	clauses   []clause
}

type clause struct {
	results   []string
	condition string // empty if there is none
}

var (
	sentence    = regexp.MustCompile(`^\w+\((.*?)\) = (.*)$`)
	conditional = regexp.MustCompile(`(.+?),? (?:for|if) ([^,]+)(?:, (?:and )?|$)`)
	listItem    = regexp.MustCompile(`(?:[^,(]|\((?:[^()]|\(\w\))*\))+`) // with commas only inside a call
	variable    = regexp.MustCompile(`^[xyzwn]\b`)
)

func parseSpecialCase(text string) specialCase {
	match := sentence.FindStringSubmatch(text)
	if match == nil {
		panic(notUnderstood(text))
	}
	s := specialCase{arguments: splitList(match[1])}
	for _, c := range conditional.FindAllStringSubmatch(match[2], -1) {
		s.clauses = append(s.clauses, clause{splitList(c[1]), c[2]})
	}
	if rest := conditional.ReplaceAllString(match[2], ""); rest != "" {
		s.clauses = append(s.clauses, clause{results: splitList(rest)})
	}
	return s
}

func splitList(list string) (items []string) {
	for _, item := range listItem.FindAllString(list, -1) {
		items = append(items, strings.TrimSpace(item))
	}
	return items
}

// A binding gives values to the variables of a special case. A real value has no imaginary part.
type binding struct {
	kernel Kernel
	values map[string]complex128
}

var (
	multipleOfPi = regexp.MustCompile(`(\d?)Pi(?:/(\d))?`)
	functionCall = regexp.MustCompile(`^(\w+)\((.*)\)$`)
)

// value evaluates a term.
func (b binding) value(term string) complex128 {
	if z, ok := b.values[term]; ok {
		return z
	}
	if z, ok := parseNumber(term); ok {
		return z
	}
	if magnitude, sign, ok := strings.Cut(term, " with the sign of "); ok {
		return complex(math.Copysign(real(b.value(magnitude)), real(b.value(sign))), 0)
	}
	if whole, ok := strings.CutSuffix(term, "+0.5"); ok {
		return b.value(whole) + 0.5
	}
	if rest, ok := strings.CutPrefix(term, "-"); ok {
		return -b.value(rest)
	}
	if rest, ok := strings.CutPrefix(term, "i*"); ok {
		z := b.value(rest)
		return complex(-imag(z), real(z))
	}
	if inner, ok := strings.CutPrefix(term, "|"); ok {
		return complex(math.Abs(real(b.value(strings.TrimSuffix(inner, "|")))), 0)
	}
	if match := functionCall.FindStringSubmatch(term); match != nil {
		return b.call(match[1], splitList(match[2]))
	}
	panic(notUnderstood(term))
}

// parseNumber reads a real or complex number, such as -Inf, 3Pi/4, 0+Pi*i or true.
func parseNumber(text string) (complex128, bool) {
	text = multipleOfPi.ReplaceAllStringFunc(text, func(multiple string) string {
		match, v := multipleOfPi.FindStringSubmatch(multiple), math.Pi
		if factor, err := strconv.Atoi(match[1]); err == nil {
			v *= float64(factor)
		}
		if divisor, err := strconv.Atoi(match[2]); err == nil {
			v /= float64(divisor)
		}
		return fmt.Sprint(v)
	})
	z, err := strconv.ParseComplex(strings.NewReplacer("true", "1", "false", "0", "*i", "i").Replace(text), 128)
	return z, err == nil
}

// call applies real, imag, or a function of the library in the precision of the kernel under test.
func (b binding) call(name string, arguments []string) complex128 {
	switch {
	case name == "real":
		return complex(real(b.value(arguments[0])), 0)
	case name == "imag":
		return complex(imag(b.value(arguments[0])), 0)
	case defs.Named(name) == nil:
		panic(notUnderstood(name))
	}
	kernels := Of(defs.Named(name))
	k := kernels[slices.IndexFunc(kernels, func(k Kernel) bool { return k.T.Format() == b.kernel.T.Format() })]
	inputs, _ := b.encode(k.Inputs(), arguments)
	var parts [2]float64
	for i, bits := range Row(k.Run(k.Scalar, []Case{inputs}), 0) {
		parts[i] = Decode(k.T, bits)
	}
	return complex(parts[0], parts[1])
}

// satisfies evaluates a condition: phrases joined by "and", which binds tighter, and "or".
func (b binding) satisfies(condition string) bool {
	if condition == "" {
		return true
	}
	return slices.ContainsFunc(strings.Split(condition, " or "), func(alternative string) bool {
		return !slices.ContainsFunc(strings.Split(alternative, " and "), func(phrase string) bool { return !b.holds(phrase) })
	})
}

var adjectives = map[string]func(float64) bool{
	"finite":   func(v float64) bool { return math.Abs(v) < ir.Inf },
	"infinite": func(v float64) bool { return math.IsInf(v, 0) },
	"NaN":      math.IsNaN,
	"whole":    func(v float64) bool { return math.Mod(v, 1) == 0 },
	"even":     func(v float64) bool { return math.Mod(v, 2) == 0 },
	"odd":      func(v float64) bool { return math.Abs(math.Mod(v, 2)) == 1 },
}

var (
	aboutSome = regexp.MustCompile(`^(?:either|any) is (\w+)$`)
	// For example "any x", "an odd y < 0", "y other than zero" or "finite y that is not whole".
	aboutOne = regexp.MustCompile(`^(?:an? |any )?(?:other )?(?:(\w+) )?(\S+)(?: (<|>|=|other than|that is not) (\S+))?$`)
)

func is(adjective string, v float64) bool {
	test, ok := adjectives[adjective]
	if !ok {
		panic(notUnderstood(adjective))
	}
	return test(v)
}

func (b binding) holds(phrase string) bool {
	if match := aboutSome.FindStringSubmatch(phrase); match != nil {
		for _, z := range b.values {
			if is(match[1], real(z)) {
				return true
			}
		}
		return false
	}
	match := aboutOne.FindStringSubmatch(phrase)
	if match == nil {
		panic(notUnderstood(phrase))
	}
	adjective, v, relation, other := match[1], real(b.value(match[2])), match[3], match[4]
	if adjective != "" && !is(adjective, v) {
		return false
	}
	switch relation {
	case "":
		return true
	case "that is not":
		return !is(other, v)
	}
	limit := real(b.value(strings.Replace(other, "zero", "0", 1)))
	switch {
	case relation == "<":
		return v < limit
	case relation == ">":
		return v > limit
	case relation == "other than":
		return v < limit || v > limit
	case other == "+0" || other == "-0":
		return math.Float64bits(v) == math.Float64bits(limit)
	}
	return v == limit
}
