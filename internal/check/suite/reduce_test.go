package suite

import (
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// inPairs is the documented order: neighbours in pairs, level by level; one with no partner moves up.
func inPairs[V any](values []V, combine func(a, b V) V) V {
	for len(values) > 1 {
		var next []V
		for pair := range slices.Chunk(values, 2) {
			if len(pair) == 2 {
				next = append(next, combine(pair[0], pair[1]))
			} else {
				next = append(next, pair[0])
			}
		}
		values = next
	}
	return values[0]
}

// ofFloats returns the float32 and float64 kernels of a reduction. TestHalfReductions holds the others to the first.
func ofFloats(name string) []Kernel { return OfTypes(Of(defs.Named(name)), "float32,float64") }

func TestReductionOrder(t *testing.T) {
	reductions, _ := Matching("reduce")
	folds := slices.DeleteFunc(reductions, func(k Kernel) bool { return k.Composite() })
	eachKernel(t, folds, func(t *testing.T, k Kernel) {
		pair := ir.Trace("pair", k.Variant, func(c *ir.Call) {
			c.Output("dst", k.T, k.Reducer.Finish(k.Reducer.Combine(c.Input("x", k.T), c.Input("y", k.T))))
		})
		combine := func(a, b uint64) uint64 {
			result, _ := pair.Eval([]uint64{a, b})
			return result[0]
		}
		r, w := Seeded(8), k.T.Width()
		inputs := [][]Case{{{w.Bits(ir.NegZero)}}, {{w.Bits(ir.Inf)}, {w.Bits(-ir.Inf)}}, k.HalfSpecial(r, 300)}
		for _, n := range []int{1023, 1024, 1025, 4096, 4097, 8193, 32768, 32769, 70001} {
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
			args := []Slice{NewSlice(k.T, 1), Arguments(k.Params, cases)[1]}
			eachBackEnd(k, func(backEnd string, call func([]Slice)) {
				if call(args); args[0].part(0) != want {
					t.Errorf("%s: %d elements give %x, want %x", backEnd, len(cases), args[0].part(0), want)
				}
			})
		}
	})
}

func TestSumError(t *testing.T) {
	eachKernel(t, ofFloats("Sum"), func(t *testing.T, k Kernel) {
		const levels = 20
		w := k.T.Width()
		got := w.Value(k.Run(k.Vector, slices.Repeat([]Case{{w.Bits(0.1)}}, 1<<levels-3))[0].part(0))
		exact, _ := new(big.Float).SetPrec(200).Mul(big.NewFloat(w.Round(0.1)), big.NewFloat(1<<levels-3)).Float64()
		if relative := math.Abs(got/exact - 1); relative > levels*ir.Pow2(-w.FractionBits()-1) {
			t.Errorf("sum %v, want %v", got, exact)
		}
	})
}

func TestExtremesOf(t *testing.T) {
	for name, pairwise := range map[string]func(x, y float64) float64{"MaxOf": generic.Fmax[float64], "MinOf": generic.Fmin[float64]} {
		eachKernel(t, ofFloats(name), func(t *testing.T, k Kernel) {
			r, w := Seeded(9), k.T.Width()
			for range 2000 {
				// Few distinct values, so that zeros, NaNs of either sign and negative numbers decide.
				values := append(k.Cases(Mixed, r, 2), Case{0}, Case{w.SignBit()}, Case{w.Bits(ir.NaN) + 1}, Case{w.Bits(ir.NaN) | w.SignBit()})
				r.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
				cases, want, distinct := make([]Case, 1+r.IntN(300)), ir.NaN, 1+r.IntN(3)
				for i := range cases {
					cases[i] = values[r.IntN(distinct)]
					want = pairwise(want, w.Value(cases[i][0]))
				}
				eachBackEnd(k, func(backEnd string, call func([]Slice)) {
					if got := k.Run(call, cases)[0].At(0); got != w.Bits(want) {
						t.Fatalf("%s: %x, want %v", backEnd, got, want)
					}
				})
			}
		})
	}
}

func TestDot(t *testing.T) {
	eachKernel(t, ofFloats("Dot"), func(t *testing.T, k Kernel) {
		like := func(name string) Kernel { return Of(defs.Named(name))[ir.ByWidth(k.T.Width(), 0, 1)] }
		for _, n := range []int{0, 1, 127, 1024, 1025, 40_001} {
			args, got := Arguments(k.Params, k.Cases(Typical, Seeded(10), n)), NewSlice(k.T, 1)
			k.Vector([]Slice{got, args[1], args[2]})
			want := NewSlice(k.T, 1)
			like("Mul").Vector(args)
			if like("Sum").Vector([]Slice{want, args[0]}); got.At(0) != want.At(0) {
				t.Errorf("%d elements give %x, want %x", n, got.At(0), want.At(0))
			}
		}
		defer func() {
			if message, _ := recover().(string); !strings.HasPrefix(message, "vecmath.Dot: lengths differ") {
				t.Errorf("panic %q", message)
			}
		}()
		k.Vector([]Slice{NewSlice(k.T, 1), NewSlice(k.T, 2), NewSlice(k.T, 3)})
	})
}

// normInputs returns vectors at every scale, and one that costs pairwise addition half a last place at each level.
func normInputs(w ir.Width) (vectors [][]float64) {
	r, bottom := Seeded(11), w.MinExp()-w.FractionBits()
	for trial := range 300 {
		x := make([]float64, 1+r.IntN(3000))
		exponents := []int{bottom + r.IntN(40), w.MaxExp() - r.IntN(12), bottom + r.IntN(w.MaxExp()-bottom)} // tiny, huge, any
		exponent := exponents[trial%len(exponents)]
		for i := range x {
			x[i] = w.Round(math.Ldexp(r.Float64()*2-1, exponent+1-r.IntN(1+trial%40)))
		}
		vectors = append(vectors, x)
	}
	lossy := make([]float64, 1<<20)
	lossy[0] = 1
	for i := 1; i < len(lossy); i *= 2 {
		lossy[i] = w.Round(math.Sqrt(0.99 * ir.Pow2(-w.FractionBits()-1)))
	}
	return append(vectors, lossy)
}

func TestNorms(t *testing.T) {
	norms, _ := Matching("R?norm")
	eachKernel(t, norms, func(t *testing.T, k Kernel) {
		w, reciprocal := k.T.Width(), k.Function.Name == "Rnorm"
		of := func(x ...float64) uint64 {
			args := []Slice{NewSlice(k.T, 1), NewSlice(k.T, len(x))}
			for i, v := range x {
				args[1].Set(i, w.Bits(v))
			}
			k.Vector(args)
			return args[0].At(0)
		}
		for _, x := range normInputs(w) {
			exact := new(big.Float).SetPrec(200)
			for _, v := range x {
				if v != 0 {
					exact.Add(exact, new(big.Float).SetPrec(106).Mul(big.NewFloat(v), big.NewFloat(v)))
				}
			}
			exact.Sqrt(exact)
			if reciprocal {
				exact.Quo(big.NewFloat(1), exact)
			}
			nearest, _ := exact.Float64()
			if got, want := of(x...), w.Bits(nearest); float64(max(got, want)-min(got, want))+0.5 > k.MaxULP {
				t.Errorf("%d elements give %v, want %v", len(x), w.Value(got), nearest)
			}
		}
		for _, c := range []struct {
			x    []float64
			norm float64
		}{{nil, 0}, {[]float64{ir.NegZero}, 0}, {[]float64{0, -4}, 4}, {[]float64{1, ir.NaN}, ir.NaN}, {[]float64{ir.NaN, -ir.Inf}, ir.Inf}, {[]float64{ir.Inf}, ir.Inf}} {
			want := c.norm
			if reciprocal {
				want = 1 / c.norm
			}
			if of(c.x...) != w.Bits(want) {
				t.Errorf("%v gives %x, want %v", c.x, of(c.x...), want)
			}
		}
	})
}
