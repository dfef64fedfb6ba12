package portable

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// A product just off half a unit of c's last place makes the float64 sum a tie.
func TestFMA32RoundsOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	wrongTwice := 0
	for range 20000 {
		c := math.Float32frombits(r.Uint32N(0x7f000000)>>r.IntN(12) | r.Uint32()<<31)
		unit := math.Abs(float64(math.Nextafter32(c, 2*c) - c))
		off := float64(1+r.IntN(8)) * 0x1p-23
		a, b := float32((1+off)*0x1p-30), float32(math.Copysign((1-off)*unit*0x1p29, r.NormFloat64()))

		exact := new(big.Float).SetPrec(400).SetFloat64(float64(a) * float64(b))
		want, _ := exact.Add(exact, big.NewFloat(float64(c))).Float32()
		if got := fma32(a, b, c); got != want {
			t.Fatalf("fma32(%x, %x, %x) = %x, want %x", a, b, c, got, want)
		}
		if float32(math.FMA(float64(a), float64(b), float64(c))) != want {
			wrongTwice++
		}
	}
	if wrongTwice < 1000 {
		t.Errorf("only %d inputs suffer from rounding twice", wrongTwice)
	}
}
