package suite

import (
	"math/rand/v2"
	"slices"

	"github.com/devmath-go/devmath/internal/check/inputs"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/format"
)

// Grid returns every combination of special values, or as many of the commonest as make at most limit cases.
func (k Kernel) Grid(limit int) []Case {
	for count := len(specials(format.Float32)); ; count-- {
		cases := []Case{nil}
		for _, e := range Parts(k.Inputs()) {
			var longer []Case
			for _, c := range cases {
				for _, v := range specials(e.Format())[:count] {
					longer = append(longer, append(slices.Clip(c), Encode(e, v)))
				}
			}
			cases = longer
		}
		if len(cases) <= limit {
			return cases
		}
	}
}

// branchPoints returns the constants that the kernel compares with, as encodings of its type.
func (k Kernel) branchPoints() []uint64 {
	w := k.T.Width()
	points := []uint64{w.Bits(1), w.Bits(w.MinNormal()), w.Bits(w.MaxFinite())}
	for _, n := range k.Live() {
		for _, a := range n.Args {
			compares := n.Kind == ir.KindMask || n.Op == ir.OpMin || n.Op == ir.OpMax
			if compares && a.Op == ir.OpConst && a.Width == w && !slices.Contains(points, a.Bits) {
				points = append(points, a.Bits)
			}
		}
	}
	return points
}

// Hard draws cases for measuring error: the function's own, mixed ones, and ones around its branch points.
func (k Kernel) Hard(r *rand.Rand, n int) []Case {
	w, points, elems := k.T.Width(), k.branchPoints(), Parts(k.Inputs())
	own := inputs.Hard(k.Function.Name)
	cases := k.Cases(Mixed, r, n)
	for _, c := range cases {
		// Of eight cases, five are the function's own, one is near a branch point, and two stay mixed.
		switch choice := r.IntN(8); {
		case choice < 5 && own != nil:
			for i, v := range own(r, w) {
				c[i] = Encode(elems[i], v)
				if k.Function.Family == defs.ConvertFamily {
					// A long integer can lie nearer to a tie than any float64 does, so move it by up to one.
					c[i] = truncate(elems[i], c[i]+r.Uint64N(3)-1)
				}
			}
		case choice == 5:
			if i := r.IntN(len(c)); elems[i].Kind() == ir.KindFloat {
				c[i] = Nudge(r, elems[i], Encode(elems[i], w.Value(points[r.IntN(len(points))]^r.Uint64()&w.SignBit())))
			}
		}
	}
	return cases
}

// Nudge moves a part by a number of last places that is as likely to be small as large.
func Nudge(r *rand.Rand, e ir.Elem, bits uint64) uint64 {
	reach := uint64(1) << r.IntN(1+r.IntN(min(e.Format().FractionBits, 8*e.PartSize()-2)))
	return truncate(e, bits+r.Uint64N(2*reach+1)-reach)
}
