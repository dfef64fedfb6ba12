package expr_test

import (
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/random"
	"github.com/devmath-go/devmath/internal/kernels/race"
)

// Each table ends where the memory that can be touched does.
func TestGatherAtEveryType(t *testing.T) {
	var trials []*random.Trial
	for _, length := range []int{0, 1, 3, 7, 9, 300} {
		for _, f := range random.Lookups(length) {
			trials = append(trials, guarded(t, f.Trial(random.Matrix{Rows: 1, Columns: 149})))
		}
	}
	eachPlan(t, func(t *testing.T, bind func(*Program, ...Arg) *Call) {
		for _, trial := range trials {
			args, verify := trial.Arguments(false)
			check(t, bind(trial.Program, args...).Run(t.Context()))
			check(t, verify())
		}
	})
}

func lookUp[T, I Element]() *Program {
	return MustCompile(func(f *Formula) { f.Output("y", Gather(Table[T](f, "t"), Input[I](f, "i"), 99)) })
}

func TestGatherReadsNothingElse(t *testing.T) {
	// The bytes just after a guard page, and just in one.
	first, unreadable := suite.BetweenGuards[uint8](t, 12)[:12], suite.Unreadable(t)[:12]
	copy(first, []uint8{10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21})
	eachPlan(t, func(t *testing.T, bind func(*Program, ...Arg) *Call) {
		run := func(p *Program, table []uint8, indexes Arg, want ...uint8) {
			y := make([]uint8, len(want))
			if check(t, bind(p, Slice("t", table), indexes, Slice("y", y)).Run(t.Context())); !slices.Equal(y, want) {
				t.Errorf("got %v, want %v", y, want)
			}
		}
		run(lookUp[uint8, int32](), first, Slice("i", []int32{0, 1, 2, 3, -1, 11}), 10, 11, 12, 13, 99, 21)
		run(lookUp[uint8, int64](), first, Slice("i", []int64{0, 1, 6, 7, -1, 11}), 10, 11, 16, 17, 99, 21)
		if !race.Enabled {
			// A last vector has lanes of padding, whose index is 1.
			run(lookUp[uint8, int32](), unreadable, Slice("i", slices.Repeat([]int32{-1, 12, math.MinInt32, math.MaxInt32}, 4)), slices.Repeat([]uint8{99}, 16)...)
		}
	})
}

func TestGatherFromAHugeTable(t *testing.T) {
	if bits.UintSize < 64 || race.Enabled || testing.Short() {
		t.Skip("needs 4 GiB of addresses")
	}
	length := uint64(1<<32 + 2)
	table := suite.Guarded[uint8](t, int(length)) // of which few pages are ever touched
	for i, at := range []uint64{1<<31 - 1, 1 << 31, 1<<32 - 1, 1<<32 + 1} {
		table[at] = uint8(1 + i)
	}
	eachPlan(t, func(t *testing.T, bind func(*Program, ...Arg) *Call) {
		y := make([]uint8, 9)
		check(t, bind(lookUp[uint8, int32](), Slice("t", table), Slice("i", []int32{1<<31 - 1, -1 << 31, -1}), Slice("y", y[:3])).Run(t.Context()))
		check(t, bind(lookUp[uint8, uint32](), Slice("t", table), Slice("i", []uint32{1 << 31, 1<<32 - 1}), Slice("y", y[3:5])).Run(t.Context()))
		check(t, bind(lookUp[uint8, int64](), Slice("t", table), Slice("i", []int64{1 << 31, 1<<32 + 1, 1<<32 + 2, -1}), Slice("y", y[5:])).Run(t.Context()))
		if want := []uint8{1, 99, 99, 2, 3, 2, 4, 99, 99}; !slices.Equal(y, want) {
			t.Errorf("got %v, want %v", y, want)
		}
	})
}

// Not even an entry that only a parameter picks is read before a run.
func TestTablesMayChangeBetweenRuns(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		table := Table[int32](f, "t")
		f.Output("y", Add(Gather(table, Input[int32](f, "i"), 0), Mul(Gather(table, Parameter[int32](f, "k"), 0), 10)))
	})
	if got, want := p.Ports()[0], (Port{Name: "t", Type: reflect.TypeFor[int32](), Shape: AnyLength}); got != want || len(p.Ports()) != 4 {
		t.Errorf("the ports are %v", p.Ports())
	}
	eachPlan(t, func(t *testing.T, bind func(*Program, ...Arg) *Call) {
		table, y := []int32{1}, make([]int32, 2)
		call := bind(p, Slice("t", table), Slice("i", []int32{0, 2}), Scalar("k", 0), Slice("y", y))
		expect := func(want ...int32) {
			if check(t, call.Run(t.Context())); !slices.Equal(y, want) {
				t.Errorf("got %v, want %v", y, want)
			}
		}
		expect(11, 10)
		table[0] = 2
		expect(22, 20)
		check(t, call.Set(Slice("t", []int32{3, 4, 5})))
		expect(33, 35)
		check(t, call.Set(Slice[int32]("t", nil)))
		expect(0, 0)
	})
}

func TestFaultyTables(t *testing.T) {
	var foreign Lookup
	MustCompile(func(f *Formula) {
		foreign = Table[float32](f, "t")
		f.Output("y", Input[float32](f, "x"))
	})
	for cause, write := range map[string]func(t Lookup, x Value) Value{
		"Gather: the index is float32, but must be an integer":   func(t Lookup, x Value) Value { return Gather(t, x, 0) },
		"Gather: the index is bool":                              func(t Lookup, x Value) Value { return Gather(t, IsNaN(x), 0) },
		"Gather: the constant 0.5 must be a whole number":        func(t Lookup, x Value) Value { return Gather(t, 0.5, x) },
		"Gather: otherwise is float64, but the table is float32": func(t Lookup, x Value) Value { return Gather(t, 0, To[float64](x)) },
		"Gather: the table was never declared":                   func(t Lookup, x Value) Value { return Gather(Lookup{}, 0, x) },
		"Gather: the formula is not being compiled":              func(t Lookup, x Value) Value { return Gather(foreign, 0, x) },
	} {
		_, err := Compile(func(f *Formula) { f.Output("y", write(Table[float32](f, "t"), Input[float32](f, "x"))) })
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}

	p, memory := lookUp[int32, int32](), make([]int32, 8)
	for cause, args := range map[string][]Arg{
		"t is not given":                    nil,
		"t needs a slice":                   {Scalar("t", 1)},
		"t is int32 in the formula":         {Slice("t", []float32{1})},
		"t is given as a matrix":            {Matrix("t", memory[:4], 2)},
		"the output y overlaps the table t": {Slice("t", memory[4:])},
		"y overlaps the table":              {Slice("t", memory[:5])},
	} {
		err := p.Run(t.Context(), append(args, Slice("i", memory[:4]), Slice("y", memory[4:]))...)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
