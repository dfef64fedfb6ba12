package suite

import (
	"math"
	"sync"
	"testing"

	"github.com/devmath-go/devmath/internal/ir"
)

func eachKernel(t *testing.T, kernels []Kernel, test func(*testing.T, Kernel)) {
	for _, k := range kernels {
		t.Run(k.Name, func(t *testing.T) { test(t, k) })
	}
}

func TestErrorBounds(t *testing.T) {
	for _, f := range ElementwiseFunctions() {
		read := sync.OnceValues(func() (map[string][]Reference, error) { return ReadReferences(ReferenceFolder, f) })
		eachKernel(t, Of(f), func(t *testing.T, k Kernel) {
			references, err := read()
			if len(references[k.Name]) == 0 {
				t.Fatalf("the references are missing or stale (%v): run go generate ./...", err)
			}
			checkErrorBound(t, k, references[k.Name])
		})
	}
}

func checkErrorBound(t *testing.T, k Kernel, references []Reference) {
	var cases []Case
	for _, r := range references {
		cases = append(cases, r.Case)
	}
	eachBackEnd(k, func(backEnd string, call func([]Slice)) {
		outputs := k.Run(call, cases)
		for i, r := range references {
			if got := Row(outputs, i); k.Error(got, r.Want) > k.MaxULP {
				t.Errorf("%s: f(%s) = %s, %.3f ULP from %x", backEnd,
					Describe(k.Inputs(), r.Case), Describe(k.Outputs(), got), k.Error(got, r.Want), r.Want[0].Bits)
			}
		}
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
