package suite

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

const maxLength = 200

// TestAnyPlace runs every length at every position among its neighbours: against
// either guard page, and at any alignment. Nothing but the outputs may change.
func TestAnyPlace(t *testing.T) {
	const room = 1 << 16
	var arenas [6][]byte
	for i := range arenas {
		arenas[i] = BetweenGuards[byte](t, room)
	}
	eachKernel(t, Elementwise(), func(t *testing.T, k Kernel) {
		r := Seeded(4)
		cases := slices.Concat(k.Cases(Typical, r, maxLength), k.HalfSpecial(r, 20), k.Cases(Typical, r, 100), k.Cases(Mixed, r, 100))
		want := Arguments(k.Params, cases)
		k.Scalar(want)
		tiled := formula.Tiled(k.Instance)
		for _, level := range isa.Available() {
			for trial := range 3 * (maxLength + 1) {
				n := trial / 3
				if fused := level == isa.AVX512 && k.Widening != nil; tiled && !fused && r.IntN(6) > 0 {
					continue // the kernels that it calls have had every trial
				}
				first := r.IntN(len(cases) - n + 1)
				args := make([]Slice, len(want))
				around, expected := make([][]byte, len(want)), make([][]byte, len(want))
				for i, p := range k.Params {
					final := want[i].Cut(first, first+n).Bytes
					starts := []int{0, room - len(final), r.IntN(64) * p.Elem.PartSize()}
					start := starts[trial%len(starts)]
					args[i] = Slice{p.Elem, arenas[i][start : start+len(final)]}
					around[i] = arenas[i][max(0, start-128):min(room, start+len(final)+128)]
					copy(around[i], bytes.Repeat([]byte{0xA5}, len(around[i])))
					copy(args[i].Bytes, final)
					expected[i] = bytes.Clone(around[i])
					if p.Output {
						clear(args[i].Bytes)
					}
				}
				On(level, func() { k.Vector(args) })
				if !slices.EqualFunc(around, expected, bytes.Equal) {
					t.Fatalf("%v: wrong memory after %d elements from case %d", level, n, first)
				}
			}
		}
	})
}

// TestInPlace also takes more elements than go to assembly at once. Lone unusual
// elements come up in any stage of a block, while other blocks are under way.
func TestInPlace(t *testing.T) {
	eachKernel(t, Elementwise(), func(t *testing.T, k Kernel) {
		r := Seeded(5)
		cases := slices.Concat(k.Cases(Typical, r, 8300), k.Cases(Mixed, r, 203))
		for _, c := range k.HalfSpecial(r, 30) {
			cases[r.IntN(len(cases))] = c
		}
		checkInPlace(t, k, cases)
	})
}

// TestShortInPlace ends slices in a vector that overlaps the one before, whose results must not be taken
// for inputs: not even if it has an unusual element, and is done again.
func TestShortInPlace(t *testing.T) {
	eachKernel(t, Elementwise(), func(t *testing.T, k Kernel) {
		r := Seeded(6)
		for _, n := range []int{3, 5, 7, 11, 21, 31, 39} {
			cases := k.Cases(Typical, r, n)
			checkInPlace(t, k, cases)
			for _, c := range k.HalfSpecial(r, 4) {
				cases[n-1] = c
				checkInPlace(t, k, cases)
			}
		}
	})
}

// checkInPlace puts each output in the place of each input that has its type.
func checkInPlace(t *testing.T, k Kernel, cases []Case) {
	original, want := Arguments(k.Params, cases), k.Run(k.Scalar, cases)
	for out, output := range k.Outputs() {
		for in, input := range k.Params {
			if input.Output || input.Elem != output.Elem {
				continue
			}
			for _, level := range isa.Available() {
				args := moved(original, 0)
				args[out] = args[in]
				On(level, func() { k.Vector(args) })
				if !slices.EqualFunc(args[:len(want)], want, sameBytes) {
					t.Errorf("%v: wrong results on %d elements with %s in the place of %s", level, len(cases), output.Name, input.Name)
				}
			}
		}
	}
}

// TestStreaming writes outputs as it would very long ones, past the cache, from any place in a cache line.
func TestStreaming(t *testing.T) {
	defer func(old int) { isa.StreamFrom = old }(isa.StreamFrom)
	isa.StreamFrom = 0
	eachKernel(t, Elementwise(), func(t *testing.T, k Kernel) {
		r := Seeded(7)
		cases := slices.Concat(k.Cases(Typical, r, 700), k.HalfSpecial(r, 3))
		const repeats = 25 // for three pieces
		original, want := Arguments(k.Params, slices.Repeat(cases, repeats)), Arguments(k.Params, cases)
		k.HoldScalars(original, len(cases)*repeats)
		k.HoldScalars(want, len(cases))
		k.Scalar(want)
		for _, level := range isa.Available()[1:] {
			args := moved(original, r.IntN(64))
			On(level, func() { k.Vector(args) })
			for i, s := range want {
				if !bytes.Equal(args[i].Bytes, bytes.Repeat(s.Bytes, repeats)) {
					t.Errorf("%v: wrong results in %s", level, k.Params[i].Name)
				}
			}
		}
	})
}

// moved returns copies of the slices that start so many parts after a cache line.
func moved(args []Slice, parts int) []Slice {
	copies := make([]Slice, len(args))
	for i, s := range args {
		copies[i] = Slice{s.Elem, NewSlice(s.Elem, parts+s.Len()).Bytes[parts*s.Elem.PartSize():][:len(s.Bytes)]}
		copy(copies[i].Bytes, s.Bytes)
	}
	return copies
}

func sameBytes(a, b Slice) bool { return bytes.Equal(a.Bytes, b.Bytes) }

func TestBadSlices(t *testing.T) {
	eachKernel(t, append(Elementwise(), Of(defs.Catalog{}.CumSum())...), func(t *testing.T, k Kernel) {
		const n = 32
		refused := func(cause string, change func(args []Slice)) {
			t.Helper()
			args := Arguments(k.Params, k.Cases(Typical, Seeded(6), n))
			change(args)
			before := Digest(args)
			defer func() {
				t.Helper()
				if message := fmt.Sprint(recover()); !strings.HasPrefix(message, "vecmath."+k.Function.Name+": ") || !strings.Contains(message, cause) {
					t.Errorf("panic %q, want one about %q", message, cause)
				}
				if Digest(args) != before {
					t.Errorf("wrote before it refused %q", cause)
				}
			}()
			k.Vector(args)
		}
		for i := range k.Slices() {
			refused("lengths differ", func(args []Slice) { args[i] = args[i].Cut(0, n-1) })
			for out := range min(i, len(k.Outputs())) {
				for _, shift := range []int{-16, 16, 0} {
					if shift == 0 && !k.Params[i].Output && k.Params[i].Elem.Size() == k.Params[out].Elem.Size() {
						continue
					}
					refused("overlap", func(args []Slice) {
						shared := NewSlice(ir.Complex128, 2*n).Bytes
						args[i].Bytes, args[out].Bytes = shared[16:][:len(args[i].Bytes)], shared[16+shift:][:len(args[out].Bytes)]
					})
				}
			}
		}
	})
}

func TestNoAllocation(t *testing.T) {
	eachKernel(t, All(), func(t *testing.T, k Kernel) {
		args := Arguments(k.Params, k.Cases(Mixed, Seeded(7), 333))
		eachBackEnd(k, func(backEnd string, call func([]Slice)) {
			if allocations := testing.AllocsPerRun(3, func() { call(args) }); allocations > 0 {
				t.Errorf("%s: %v allocations", backEnd, allocations)
			}
		})
	})
}

func TestNilSlices(t *testing.T) {
	eachKernel(t, Elementwise(), func(t *testing.T, k Kernel) {
		defer func() {
			if p := recover(); p != nil {
				t.Errorf("panic: %v", p)
			}
		}()
		eachBackEnd(k, func(_ string, call func([]Slice)) { call(make([]Slice, len(k.Params))) })
	})
}
