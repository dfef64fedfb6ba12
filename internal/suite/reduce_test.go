package suite

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/ir"
)

// inPairs is the documented order: neighbours in pairs, level by level; one with no partner moves up.
func inPairs(values []uint64, combine func(a, b uint64) uint64) uint64 {
	for len(values) > 1 {
		var next []uint64
		for pair := range slices.Chunk(values, 2) {
			if next = append(next, pair[0]); len(pair) == 2 {
				next[len(next)-1] = combine(pair[0], pair[1])
			}
		}
		values = next
	}
	return values[0]
}

func TestReductionOrder(t *testing.T) {
	reductions, _ := Matching("reduce")
	eachKernel(t, reductions, func(t *testing.T, k Kernel) {
		pair := ir.Trace("pair", k.Variant, func(c *ir.Call) {
			c.SetFloat("dst", ir.Canonical(k.Function.Reduction.Combine(c.Float("x"), c.Float("y"))))
		})
		combine := func(a, b uint64) uint64 {
			result, _ := pair.Eval([]uint64{a, b})
			return result[0]
		}
		r, w := Seeded(8), k.T.Width()
		inputs := [][]Case{{{w.Bits(ir.NegZero)}}, {{w.Bits(ir.Inf)}, {w.Bits(-ir.Inf)}}, k.HalfSpecial(r, 300)}
		for _, n := range []int{1023, 1024, 1025, 8191, 8192, 8193, 65536, 70001} {
			inputs = append(inputs, k.Cases(Typical, r, n))
		}
		for n := range maxLength + 1 {
			inputs = append(inputs, k.Cases(Typical, r, n))
		}
		for _, cases := range inputs {
			want := w.Bits(k.Function.Reduction.Empty)
			columns := make([][]uint64, min(len(cases), ir.FoldColumns))
			for i, c := range cases {
				columns[i%ir.FoldColumns] = append(columns[i%ir.FoldColumns], c[0])
			}
			var row []uint64
			for _, column := range columns {
				row = append(row, inPairs(column, combine))
			}
			if row != nil {
				want = inPairs(row, combine)
			}
			args := []Slice{NewSlice(k.T, 1), k.Arguments(cases)[1]}
			eachBackEnd(k, func(backEnd string, call func([]Slice)) {
				if call(args); args[0].part(0) != want {
					t.Errorf("%s: %d elements give %x, want %x", backEnd, len(cases), args[0].part(0), want)
				}
			})
		}
	})
}

func TestSumError(t *testing.T) {
	sums, _ := Matching("Sum")
	eachKernel(t, sums, func(t *testing.T, k Kernel) {
		const levels = 20
		w := k.T.Width()
		got := w.Value(k.Run(k.Vector, slices.Repeat([]Case{{w.Bits(0.1)}}, 1<<levels-3))[0].part(0))
		exact, _ := new(big.Float).SetPrec(200).Mul(big.NewFloat(w.Round(0.1)), big.NewFloat(1<<levels-3)).Float64()
		if relative := math.Abs(got/exact - 1); relative > levels*ir.Pow2(-w.FractionBits()-1) {
			t.Errorf("sum %v, want %v", got, exact)
		}
	})
}
