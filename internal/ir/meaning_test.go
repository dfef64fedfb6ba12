package ir

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func bigFMA(x, y, z float64) *big.Float {
	const enough = 4400 // bits between the least and the largest product
	product := new(big.Float).SetPrec(enough).Mul(big.NewFloat(x), big.NewFloat(y))
	return product.Add(product, big.NewFloat(z))
}

// anyFinite favours the ends of the range, and significands of few bits, whose products make ties.
func anyFinite(random *rand.Rand, w Width) float64 {
	if random.IntN(8) == 0 {
		ends := []float64{0, w.Value(1), w.MinNormal(), 1, w.MaxFinite(), -w.Value(1), -w.MaxFinite()}
		return ends[random.IntN(len(ends))]
	}
	for {
		dropped := random.IntN(w.FractionBits() + 1)
		if v := w.Value(random.Uint64() & w.allBits() >> dropped << dropped); finite(v) {
			return v
		}
	}
}

func TestCompareFMA(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		x, y, other := anyFinite(random, W64), anyFinite(random, W64), anyFinite(random, W64)
		for _, z := range []float64{other, 0, -x * y} {
			for _, r := range []float64{other, 0, math.FMA(x, y, z)} {
				if !finite(z) || !finite(r) {
					continue
				}
				if got, want := compareFMA(x, y, z, r), bigFMA(x, y, z).Cmp(big.NewFloat(r)); got != want {
					t.Fatalf("%x·%x + %x against %x gives %d, want %d", x, y, z, r, got, want)
				}
			}
		}
	}
}

func TestFloat32FMARoundsOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	hard := 0
	for range 200_000 {
		x, y, z := anyFinite(random, W32), anyFinite(random, W32), anyFinite(random, W32)
		want, _ := bigFMA(x, y, z).Float32()
		if got := nearest(OpFMA, W32, x, y, z); got != float64(want) {
			t.Fatalf("%x·%x + %x gives %x, want %x", x, y, z, got, want)
		}
		if float32(math.FMA(x, y, z)) != want {
			hard++
		}
	}
	if hard < 100 {
		t.Errorf("rounding twice goes wrong in only %d of the cases", hard)
	}
}
