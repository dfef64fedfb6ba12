package suite

import (
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/internal/ir"
)

func eachKernel(t *testing.T, kernels []Kernel, test func(*testing.T, Kernel)) {
	for _, k := range kernels {
		t.Run(k.Name, func(t *testing.T) { test(t, k) })
	}
}

func readReferences(t *testing.T, k Kernel) (cases []Case, wants [][]Want) {
	text, err := os.ReadFile(k.ReferenceFile())
	body, current := strings.CutPrefix(string(text), k.ReferenceHeader())
	if !current || body == "" {
		t.Fatalf("%s is missing or stale (%v): run go generate ./...", k.ReferenceFile(), err)
	}
	for line := range strings.Lines(body) {
		r, err := ParseReference(line)
		if err != nil {
			t.Fatal(err)
		}
		cases, wants = append(cases, r.Case), append(wants, r.Want)
	}
	return cases, wants
}

func TestErrorBounds(t *testing.T) {
	eachKernel(t, Elementwise(), func(t *testing.T, k Kernel) {
		cases, wants := readReferences(t, k)
		eachBackEnd(k, func(backEnd string, call func([]Slice)) {
			outputs := k.Run(call, cases)
			for i, c := range cases {
				if got := Row(outputs, i); k.Error(got, wants[i]) > k.MaxULP {
					t.Errorf("%s: f(%s) = %s, %.3f ULP from %x", backEnd,
						Describe(k.Inputs(), c), Describe(k.Outputs(), got), k.Error(got, wants[i]), wants[i][0].Bits)
				}
			}
		})
	})
}

// The measure itself must see each kind of fault.
func TestErrorMeasure(t *testing.T) {
	kernels, _ := Matching("Exp2|Sin")
	exp2, sin := kernels[1], kernels[5]
	one, bits := ir.W64.Bits(1), ir.W64.Bits
	for name, c := range map[string]struct {
		k    Kernel
		got  uint64
		want Want
		ulp  float64
	}{
		"rounded":       {sin, one - 1, Want{one - 1, 0.25, -53}, 0.25},
		"neighbour":     {sin, one - 3, Want{one - 1, 0.25, -53}, 2.25},
		"over limit":    {sin, one + 1, Want{one, -0.1, -53}, ir.Inf},
		"sign of zero":  {sin, 0, Want{bits(ir.NegZero), 0, -1074}, ir.Inf},
		"NaN payload":   {sin, bits(ir.NaN) + 1, Want{Bits: bits(ir.NaN)}, ir.Inf},
		"inexact power": {exp2, one - 1, Want{one, 0, -52}, ir.Inf},
		"overflow":      {exp2, bits(ir.Inf), Want{bits(math.MaxFloat64) - 2, 0.5, 971}, 2.5},
	} {
		if got := c.k.Error([]uint64{c.got}, []Want{c.want}); got != c.ulp {
			t.Errorf("%s: %v ULP, want %v", name, got, c.ulp)
		}
	}
}

var specialCase = regexp.MustCompile(`^\w+\((.*)\) = (.*)$`)

// parseValues returns the parts of a list of numbers, or false if it holds anything else.
func parseValues(params []ir.Param, list string) (bits []uint64, ok bool) {
	texts := strings.Split(list, ", ")
	for i, p := range params {
		if len(texts) != len(params) {
			return nil, false
		}
		text := strings.NewReplacer("true", "1", "false", "0").Replace(texts[i])
		z, err := strconv.ParseComplex(text, 128)
		if err != nil {
			return nil, false
		}
		bits = append(bits, []uint64{Encode(p.Elem, real(z)), Encode(p.Elem, imag(z))}[:p.Elem.Parts()]...)
	}
	return bits, true
}

func TestDocumentedCases(t *testing.T) {
	tested := 0
	eachKernel(t, Elementwise(), func(t *testing.T, k Kernel) {
		for _, text := range k.Function.Special {
			for _, sign := range []string{"+", "-"} {
				match := specialCase.FindStringSubmatch(strings.ReplaceAll(text, "±", sign))
				if match == nil {
					t.Fatalf("%q is not of the form F(inputs) = results", text)
				}
				inputs, literalInputs := parseValues(k.Inputs(), match[1])
				want, literalResults := parseValues(k.Outputs(), match[2])
				if !literalInputs || !literalResults {
					continue
				}
				tested++
				if got := Row(k.Run(k.Vector, []Case{inputs}), 0); !slices.Equal(got, want) {
					t.Errorf("%s, but got %s", match[0], Describe(k.Outputs(), got))
				}
			}
		}
	})
	if tested == 0 {
		t.Error("no case was understood")
	}
}
