package suite

import (
	"math"
	"math/big"
	"testing"

	"github.com/devmath-go/devmath/internal/defs"
)

// exactRemquo divides the operands as whole multiples of the least float64.
func exactRemquo(x, y float64) (remainder float64, lowBits uint64) {
	const scale = 1074
	whole := func(v float64) *big.Int {
		i, _ := new(big.Float).SetMantExp(big.NewFloat(v), scale).Int(nil)
		return i
	}
	b := whole(y)
	n, rest := new(big.Int).QuoRem(whole(x), b, new(big.Int))
	if over := new(big.Int).Lsh(rest, 1).Cmp(b); over > 0 || over == 0 && n.Bit(0) == 1 {
		n.Add(n, big.NewInt(1))
		rest.Sub(rest, b)
	}
	remainder, _ = new(big.Float).SetMantExp(new(big.Float).SetInt(rest), -scale).Float64()
	return remainder, n.And(n, big.NewInt(127)).Uint64()
}

// Long quotients go through modular squaring, whose sums are nearest to being inexact for a divisor just
// under a power of two. This tries every gap between the exponents, with such mantissas among others.
func TestLongQuotients(t *testing.T) {
	for _, k := range Of(defs.Named("Remquo")) {
		if k.T.Half() {
			continue
		}
		r, w := Seeded(12), k.T.Width()
		at := func(exponent int) float64 {
			fractions := []uint64{r.Uint64(), r.Uint64N(64), -r.Uint64N(64), -r.Uint64N(1 << 16)}
			mantissa := w.Value(w.Bits(1) | fractions[r.IntN(len(fractions))]&w.FractionMask())
			return w.Round(math.Ldexp(mantissa, exponent))
		}
		var cases []Case
		var want [][2]uint64
		least := w.MinExp() - w.FractionBits()
		for i := range 60_000 {
			gap := i % (w.MaxExp() - least + 1)
			exponent := least + r.IntN(w.MaxExp()-least-gap+1)
			x, y := at(exponent+gap), at(exponent)
			remainder, lowBits := exactRemquo(x, y)
			cases, want = append(cases, Case{w.Bits(x), w.Bits(y)}), append(want, [2]uint64{w.Bits(remainder), lowBits})
		}
		eachBackEnd(k, func(backEnd string, call func([]Slice)) {
			outputs := k.Run(call, cases)
			for i, c := range cases {
				if got := [2]uint64{outputs[0].At(i), outputs[1].At(i)}; got != want[i] {
					t.Fatalf("%s on %s: f(%s) = %x, want %x", k.Name, backEnd, Describe(k.Inputs(), c), got, want[i])
				}
			}
		})
	}
}
