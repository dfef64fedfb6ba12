package suite

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/internal/kernels/race"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// eachSequence calls test for each, on every back end.
func eachSequence(t *testing.T, test func(*testing.T, Sequence)) {
	for _, s := range Sequences() {
		for _, level := range isa.Available() {
			t.Run(s.Name()+"/"+level.String(), func(t *testing.T) { On(level, func() { test(t, s) }) })
		}
	}
}

func TestSequenceDigests(t *testing.T) {
	recorded, err := ReadDigests(DigestFile)
	if err != nil {
		t.Fatal(err)
	}
	eachSequence(t, func(t *testing.T, s Sequence) {
		if got, want := s.Digest(s.Draw), recorded[s.Name()].Digest; got != want {
			t.Errorf("digest %s, want %q", got, want)
		}
	})
}

// These came from cuRAND, on a card.
func TestKnownRandomBits(t *testing.T) {
	for _, c := range []struct {
		seed, offset uint64
		want         []uint32
	}{
		{0, 0, []uint32{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8, 0xf8e4cca4}},
		{42, 5, []uint32{0x53ba6cfd, 0x838f5a6e, 0x744e06fb, 0xd36c0225}},
	} {
		got := make([]uint32, len(c.want))
		if vecmath.RandomBits(got, c.seed, c.offset); !slices.Equal(got, c.want) {
			t.Errorf("seed %d, offset %d: got %x, want %x", c.seed, c.offset, got, c.want)
		}
	}
}

// philoxBlock is Philox4x32-10, one word at a time.
func philoxBlock(seed, counter uint64) [4]uint32 {
	words, key := [4]uint32{uint32(counter), uint32(counter >> 32)}, [2]uint32{uint32(seed), uint32(seed >> 32)}
	for range 10 {
		p, q := uint64(words[0])*0xD2511F53, uint64(words[2])*0xCD9E8D57
		words = [4]uint32{uint32(q>>32) ^ words[1] ^ key[0], uint32(q), uint32(p>>32) ^ words[3] ^ key[1], uint32(p)}
		key = [2]uint32{key[0] + 0x9E3779B9, key[1] + 0xBB67AE85}
	}
	return words
}

// integerOfStream returns integer n of the stream, read at a width.
func integerOfStream(w ir.Width, seed, n uint64) uint64 {
	if w == ir.W32 {
		return uint64(philoxBlock(seed, n/4)[n%4])
	}
	words := philoxBlock(seed, n/2)
	return uint64(words[n%2*2]) | uint64(words[n%2*2+1])<<32
}

// asDocumented returns a number by its documented method, in float64, and the error that it may have.
func asDocumented(s Sequence, seed, n uint64) (value, tolerance float64) {
	w := s.Elem.Width()
	precision := w.FractionBits() + 1
	switch s.Function {
	case "RandomBits":
		return float64(integerOfStream(w, seed, n)), 0
	case "Uniform":
		return float64(integerOfStream(w, seed, n)>>(int(w)-precision)) * ir.Pow2(-precision), 0
	}
	k, angle := integerOfStream(w, seed, n&^1), integerOfStream(w, seed, n|1)
	u := w.Round(math.FMA(float64(k>>32), 0x1p32, float64(uint32(k))+0.5) * ir.Pow2(-int(w)))
	turns := (float64(angle&w.FractionMask()) + 0.5) * ir.Pow2(-w.FractionBits())
	if n%2 == 0 {
		turns = 1 - turns
	}
	value = math.Sqrt(-2*math.Log(u)) * math.Sin(turns*math.Pi/2)
	// For float64, package math has errors of its own.
	tolerance = ir.ByWidth(w, 5.0, 7.0) * ir.Pow2(-precision) * value
	if angle<<(n%2)&w.SignBit() != 0 {
		value = -value
	}
	return value, tolerance
}

func TestSequencesFollowTheirMethods(t *testing.T) {
	eachSequence(t, func(t *testing.T, s Sequence) {
		dst, r := NewSlice(s.Elem, 2500), Seeded(4)
		for _, offset := range EdgeOffsets {
			seed := r.Uint64()
			s.Draw(dst, seed, offset)
			for i := range dst.Len() {
				n := offset + uint64(i)
				want, tolerance := asDocumented(s, seed, n)
				if got := Decode(s.Elem, dst.At(i)); !(math.Abs(got-want) <= tolerance) {
					t.Fatalf("number %d for the seed %d is %v, want %v", n, seed, got, want)
				}
			}
		}
	})
}

func TestSequencesInAnySplit(t *testing.T) {
	const length, seed = 5000, 0x0123456789ABCDEF
	eachSequence(t, func(t *testing.T, s Sequence) {
		whole, r := NewSlice(s.Elem, length), Seeded(5)
		guarded := Slice{s.Elem, Guarded[byte](t, len(whole.Bytes))}
		for _, offset := range EdgeOffsets {
			s.Draw(whole, seed, offset)
			for start, n := 0, 0; start < length; start += n {
				n = min(r.IntN(1<<r.IntN(13)), length-start)
				clear(guarded.Bytes)
				before, part := guarded.Cut(0, length-n), guarded.Cut(length-n, length)
				s.Draw(part, seed, offset+uint64(start))
				if !bytes.Equal(part.Bytes, whole.Cut(start, start+n).Bytes) || bytes.Count(before.Bytes, []byte{0}) != len(before.Bytes) {
					t.Fatalf("%d numbers from %d+%d on are wrong, or so is what lies before them", n, offset, start)
				}
			}
		}
		if allocations := testing.AllocsPerRun(10, func() { s.Draw(whole, seed, 0) }); allocations > 0 && !race.Enabled {
			t.Errorf("%v allocations", allocations)
		}
	})
}

// No sample reaches the ends of the range, so the kernels that convert bits are given those directly.
func TestEndsOfTheDistributions(t *testing.T) {
	convert := func(name string, out, in ir.Elem, bits ...uint64) []float64 {
		dst, from := NewSlice(out, 1), NewSlice(in, 1)
		for i, part := range bits {
			from.setPart(i, part)
		}
		entries[name].repeat([]Slice{dst, from}, 1)
		return []float64{Decode(out, dst.part(0)), Decode(out, dst.part(out.Parts()-1))}
	}
	const all = math.MaxUint64
	for _, c := range []struct {
		got, want []float64
		within    float64
	}{
		{convert("UniformF32", ir.Float32, ir.Uint32, 0xFF), []float64{0, 0}, 0},
		{convert("UniformF32", ir.Float32, ir.Uint32, 1<<32-1), []float64{1 - 0x1p-24, 1 - 0x1p-24}, 0},
		{convert("UniformF64", ir.Float64, ir.Uint64, all), []float64{1 - 0x1p-53, 1 - 0x1p-53}, 0},
		{convert("BoxMullerC64", ir.Complex64, ir.Uint64, 0), []float64{math.Sqrt(66 * math.Ln2), 0}, 2e-6},
		{convert("BoxMullerC64", ir.Complex64, ir.Uint64, 0xFFFFFFFF<<32), []float64{0, -math.Sqrt(66 * math.Ln2)}, 2e-6},
		{convert("BoxMullerC64", ir.Complex64, ir.Uint64, all), []float64{0, 0}, 0},
		{convert("BoxMullerC128", ir.Complex128, ir.Complex128, 0, 1<<63), []float64{-math.Sqrt(130 * math.Ln2), 0}, 1e-14},
		{convert("BoxMullerC128", ir.Complex128, ir.Complex128, all, 0), []float64{0, 0}, 0},
	} {
		if !slices.EqualFunc(c.got, c.want, func(a, b float64) bool { return math.Abs(a-b) <= c.within }) {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

// The samples are seeded, so these tests never vary. A sound generator would fail one of their bounds for about one seed in 10,000.
const mostDeviations = 4.5

func TestDistributions(t *testing.T) {
	normalCDF := func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }
	same := func(x float64) float64 { return x }
	t.Run("UniformF32", func(t *testing.T) { checkDistribution(t, vecmath.Uniform[float32], same) })
	t.Run("UniformF64", func(t *testing.T) { checkDistribution(t, vecmath.Uniform[float64], same) })
	t.Run("NormalF32", func(t *testing.T) { checkDistribution(t, vecmath.Normal[float32], normalCDF) })
	t.Run("NormalF64", func(t *testing.T) { checkDistribution(t, vecmath.Normal[float64], normalCDF) })
}

// checkDistribution applies the distribution function, which must make the numbers uniform: singly,
// in pairs of neighbours, and in pairs from neighbouring seeds. Pearson's test says whether they are.
func checkDistribution[T num.Float](t *testing.T, draw func([]T, uint64, uint64), cdf func(float64) float64) {
	const length, side = 1 << 19, 32
	x, y := make([]T, length), make([]T, length)
	draw(x, 7, 0)
	draw(y, 8, 0)
	bin := func(v T, bins int) int { return int(cdf(float64(v)) * float64(bins)) }
	for name, cell := range map[string]func(i int) int{
		"singly":            func(i int) int { return bin(x[i], side*side) },
		"within a pair":     func(i int) int { return bin(x[i], side)*side + bin(x[i+1], side) },
		"between two pairs": func(i int) int { return bin(x[i+1], side)*side + bin(x[(i+2)%length], side) },
		"between two seeds": func(i int) int { return bin(x[i], side)*side + bin(y[i], side) },
	} {
		var counts [side * side]float64
		for i := 0; i < length; i += 2 {
			counts[cell(i)]++
		}
		const expected, freedom = length / 2 / (side * side), side*side - 1
		chiSquared := 0.0
		for _, count := range counts {
			chiSquared += (count - expected) * (count - expected) / expected
		}
		if math.Abs(chiSquared-freedom) > mostDeviations*math.Sqrt(2*freedom) {
			t.Errorf("%s: χ² is %.0f, with %d degrees of freedom", name, chiSquared, freedom)
		}
	}
}

func TestNormalTails(t *testing.T) {
	t.Run("float32", checkTails[float32])
	t.Run("float64", checkTails[float64])
}

// checkTails counts the numbers beyond 2, 3, 4 and 4.5 on each side.
func checkTails[T num.Float](t *testing.T) {
	const length, calls = 1 << 12, 1 << 12
	limits, x := []float64{2, 3, 4, 4.5}, make([]T, length)
	var below, above [4]float64
	for call := range uint64(calls) {
		vecmath.Normal(x, 9, call*length)
		for _, v := range x {
			for i := 0; i < len(limits) && math.Abs(float64(v)) > limits[i]; i++ {
				if v < 0 {
					below[i]++
				} else {
					above[i]++
				}
			}
		}
	}
	for i, limit := range limits {
		expected := length * calls * math.Erfc(limit/math.Sqrt2) / 2
		if max(math.Abs(below[i]-expected), math.Abs(above[i]-expected)) > mostDeviations*math.Sqrt(expected) {
			t.Errorf("%v below -%v and %v above %v, where %.0f are expected", below[i], limit, above[i], limit, expected)
		}
	}
}
