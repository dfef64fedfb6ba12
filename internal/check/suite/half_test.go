package suite

import (
	"testing"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/tiled"
)

// A table would keep the other tests from the code of each back end.
func init() { tiled.NoTables = true }

// TestTables makes enough calls to fill any table of a 16-bit function. Short ones use that on every back end.
func TestTables(t *testing.T) {
	const short, callsToFill = 13, 1 << 13
	tiled.NoTables = false
	defer func() { tiled.NoTables = true }()
	recorded, err := ReadDigests(DigestFile)
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range Elementwise() {
		if k.Widening == nil || len(k.Params) != 2 || !formula.Tiled(k.Instance) || k.Mode != k.Function.Rounds {
			continue
		}
		args := Arguments(k.Params, k.Every())
		k.Repeat([]Slice{args[0].Cut(0, 1), args[1].Cut(0, 1)}, callsToFill)
		for start, n := 0, args[0].Len(); start < n; start += short {
			end := min(start+short, n)
			k.Vector([]Slice{args[0].Cut(start, end), args[1].Cut(start, end)})
		}
		if got, want := Digest(args[:1]), recorded[k.Name].Digest; got != want {
			t.Errorf("%s: digest %s, want %q", k.Name, got, want)
		}
	}
}

// A 16-bit kernel borrows the tolerant forms of float32, whose loops run only if few other values are unusual.
func TestHalvesWithCommonValues(t *testing.T) {
	eachKernel(t, OfTypes(Elementwise(), "Float16,BFloat16"), func(t *testing.T, k Kernel) {
		if k.Function.Family == defs.ConvertFamily || k.Function.TakesScalars() {
			return
		}
		r := Seeded(9)
		var cases []Case
		for _, common := range []float64{ir.NaN, 0, -ir.Inf, -3} {
			for _, c := range k.Cases(Typical, r, 400) {
				if i := r.IntN(4 * len(c)); i < len(c) && k.Inputs()[i].Elem.Half() {
					c[i] = k.Inputs()[i].Elem.Format().Bits(common)
				}
				cases = append(cases, c)
			}
		}
		digests := map[string]bool{}
		eachBackEnd(k, func(_ string, call func([]Slice)) { digests[Digest(k.Run(call, cases))] = true })
		if len(digests) != 1 {
			t.Error("the back ends disagree")
		}
	})
}
