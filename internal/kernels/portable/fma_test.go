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
		if got := FMA32(a, b, c); got != want {
			t.Fatalf("FMA32(%x, %x, %x) = %x, want %x", a, b, c, got, want)
		}
		if float32(math.FMA(float64(a), float64(b), float64(c))) != want {
			wrongTwice++
		}
	}
	if wrongTwice < 1000 {
		t.Errorf("only %d inputs suffer from rounding twice", wrongTwice)
	}
}

// Operands with few bits, or with few that are clear, make ties and cancellations common.
func TestFMA64WithoutTheInstruction(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	edges := []float64{0, 5e-324, 0x1p-1022, 1, math.MaxFloat64, math.Inf(1), math.NaN()}
	draw := func(exponent int) float64 {
		fraction := r.Uint64()
		for range r.IntN(7) {
			fraction &= r.Uint64()
		}
		if r.IntN(2) == 0 {
			fraction = ^fraction
		}
		x := math.Ldexp(math.Float64frombits(1023<<52|fraction>>12), exponent)
		if r.IntN(40) == 0 {
			x = edges[r.IntN(len(edges))]
		}
		return math.Copysign(x, r.NormFloat64())
	}
	for range 500_000 {
		ofProduct := []int{0, -1074, -1022, -960, -900, 1023}[r.IntN(6)] + r.IntN(9) - 4
		ofA := ofProduct/2 + r.IntN(1100) - 550
		a, b, c := draw(ofA), draw(ofProduct-ofA), draw(ofProduct+[]int{0, 53, -53, r.IntN(240) - 120}[r.IntN(4)]+r.IntN(5)-2)
		want := math.FMA(a, b, c)
		for _, got := range []float64{splitFMA(a, b, c), bracketedFMA(a, b, c, math.FMA)} {
			if math.Float64bits(got) != math.Float64bits(want) && !(math.IsNaN(got) && math.IsNaN(want)) {
				t.Fatalf("FMA(%x, %x, %x) = %x, want %x", a, b, c, got, want)
			}
		}
	}
}
