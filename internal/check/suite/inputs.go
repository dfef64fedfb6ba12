package suite

import (
	"math/rand/v2"
	"unsafe"

	"github.com/devmath-go/devmath/internal/check/inputs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/format"
)

// Digests are taken over the cases drawn here, so they must be the same on every machine. No step may call
// package math, and the conversions to float64 keep the compiler from fusing a product with a sum.

// A Draw picks one part of one input. Input is the number of the input that it belongs to.
type Draw func(k Kernel, r *rand.Rand, e ir.Elem, input int) uint64

// Seeded returns the random source of all tests and benchmarks.
func Seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// Cases draws n cases.
func (k Kernel) Cases(draw Draw, r *rand.Rand, n int) []Case {
	cases := make([]Case, n)
	for i, p := range k.Inputs() {
		for range p.Elem.Parts() {
			for j := range cases {
				if p.Scalar && j%scalarRun > 0 {
					cases[j] = append(cases[j], cases[j-1][len(cases[j])])
				} else {
					cases[j] = append(cases[j], draw(k, r, p.Elem, i))
				}
			}
		}
	}
	return cases
}

// Encode returns v as a part of an element of type e.
func Encode(e ir.Elem, v float64) uint64 {
	if e.Kind() == ir.KindFloat {
		return e.Format().Bits(e.Format().Saturate(v))
	}
	limit := ir.Pow2(8*e.PartSize() - 1)
	if v != v {
		return 0
	}
	return truncate(e, uint64(int64(max(-limit, min(v, limit*(1-0x1p-53))))))
}

// Decode is the inverse of [Encode].
func Decode(e ir.Elem, bits uint64) float64 {
	if e.Kind() == ir.KindFloat {
		return e.Format().Value(bits)
	}
	if e.Unsigned() {
		return float64(bits)
	}
	return float64(int64(e.Extend(bits)))
}

func truncate(e ir.Elem, bits uint64) uint64 { return bits & (1<<(8*e.PartSize()) - 1) }

// Typical draws from the range in which the input usually lies.
func Typical(k Kernel, r *rand.Rand, e ir.Elem, input int) uint64 {
	span := inputs.Typical(k.Function.Name, input)
	if span.Log { // encodings are spread about as logarithms are
		lo, hi := Encode(e, span.Lo), Encode(e, span.Hi)
		return lo + r.Uint64N(min(hi, Encode(e, e.Format().MaxFinite()))-lo)
	}
	return Encode(e, span.Lo+float64((span.Hi-span.Lo)*r.Float64()))
}

// Wide draws any bits.
func Wide(_ Kernel, r *rand.Rand, e ir.Elem, _ int) uint64 { return truncate(e, r.Uint64()) }

// specials returns the values that most functions treat apart, the commonest first.
func specials(w format.Format) []float64 {
	least := w.Value(1)
	return []float64{
		0, ir.NegZero, ir.Inf, -ir.Inf, ir.NaN, 1, -1, 0.5, -0.5, 2, -2, 3, -3,
		w.MaxFinite(), -w.MaxFinite(), least, -least, w.MinNormal(),
	}
}

// Mixed draws typical, special, whole, moderate and arbitrary values.
func Mixed(k Kernel, r *rand.Rand, e ir.Elem, input int) uint64 {
	if kind := r.IntN(8); kind < 6 {
		return varied(r, e, kind)
	}
	return Typical(k, r, e, input)
}

// Varied is [Mixed] for no function in particular, and so without typical values.
func Varied(r *rand.Rand, e ir.Elem) uint64 { return varied(r, e, r.IntN(6)) }

func varied(r *rand.Rand, e ir.Elem, kind int) uint64 {
	switch kind {
	case 0:
		values := specials(e.Format())
		return Encode(e, values[r.IntN(len(values))])
	case 1:
		return Encode(e, float64(r.IntN(161)-80)/4)
	case 2, 3:
		return Encode(e, (float64(2*r.Float64())-1)*ir.Pow2(r.IntN(48)-32))
	}
	return truncate(e, r.Uint64())
}

// HalfSpecial draws cases of which half have one input that is NaN, infinite, or far out of any range.
func (k Kernel) HalfSpecial(r *rand.Rand, n int) []Case {
	cases, elems := k.Cases(Typical, r, n), Parts(k.Inputs())
	for _, c := range cases {
		if i := r.IntN(2 * len(c)); i < len(c) {
			values := []float64{ir.NaN, ir.Inf, -ir.Inf, 1e4, -1e4}
			c[i] = Encode(elems[i], values[r.IntN(len(values))])
		}
	}
	return cases
}

// Fill draws new inputs into the slices of a call. For speed, most
// of a long slice is drawn values with some of their low bits changed.
func (k Kernel) Fill(args []Slice, draw Draw, r *rand.Rand) {
	for input, s := range args[len(k.Outputs()):] {
		parts := s.Len() * s.Elem.Parts()
		drawn := min(parts, max(1<<12, parts/16))
		for i := range drawn {
			s.setPart(i, draw(k, r, s.Elem, input))
		}
		switch s.Elem.PartSize() {
		case 1:
			vary(View[uint8](s), drawn, r)
		case 2:
			vary(View[uint16](s), drawn, r)
		case 4:
			vary(View[uint32](s), drawn, r)
		default:
			vary(View[uint64](s), drawn, r)
		}
	}
}

// vary sets each part after the drawn ones to one of those, with some of its low bits changed.
func vary[U uint8 | uint16 | uint32 | uint64](parts []U, drawn int, r *rand.Rand) {
	size := uint64(unsafe.Sizeof(parts[0]))
	for i := drawn; i < len(parts); i++ {
		random := r.Uint64()
		// One random word gives the number of low bits to change, their values, and the drawn part to start from.
		noise := random >> 32 & (1<<(random&31*size/8) - 1)
		parts[i] = parts[random>>5&(1<<24-1)*uint64(drawn)>>24] ^ U(noise)
	}
}

// Ramp returns n values that climb from -5 to about 5, again and again.
func Ramp(n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(i%1009)/100 - 5
	}
	return x
}
