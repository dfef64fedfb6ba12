package expr_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/vecmath"
)

func TestRandomNumbersAreThoseOfVecmath(t *testing.T) {
	checkDraws(t, RandomBits, vecmath.RandomBits)
	checkDraws(t, Uniform[float32], vecmath.Uniform[float32])
	checkDraws(t, Uniform[float64], vecmath.Uniform[float64])
	checkDraws(t, Normal[float32], vecmath.Normal[float32])
	checkDraws(t, Normal[float64], vecmath.Normal[float64])
}

// checkDraws writes n in many ways. Some give consecutive numbers, and some only seem to.
func checkDraws[T uint32 | float32 | float64](t *testing.T, step func(seed, n Value) Value, draw func([]T, uint64, uint64)) {
	const seed, rows, columns = 0xFEDCBA9876543210, 7, 700
	var offset uint64 = math.MaxUint64 - 3000
	type numbering struct {
		step func(f *Formula, offset Value) Value
		inGo func(i uint64) uint64
	}
	numberings := map[string]numbering{
		"index":          {func(f *Formula, _ Value) Value { return Index[uint64](f) }, func(i uint64) uint64 { return i }},
		"index, again":   {func(f *Formula, _ Value) Value { return To[uint64](Index[int32](f)) }, func(i uint64) uint64 { return i }},
		"plus offset":    {func(f *Formula, o Value) Value { return Sub(Add(o, Index[uint64](f)), 3) }, func(i uint64) uint64 { return offset + i - 3 }},
		"signed":         {func(f *Formula, _ Value) Value { return To[uint64](Add(Index[int64](f), -5)) }, func(i uint64) uint64 { return i - 5 }},
		"wraps early":    {func(f *Formula, _ Value) Value { return To[uint64](Sub(Index[uint32](f), 5)) }, func(i uint64) uint64 { return uint64(uint32(i - 5)) }},
		"backwards":      {func(f *Formula, o Value) Value { return Sub(o, Index[uint64](f)) }, func(i uint64) uint64 { return offset - i }},
		"column":         {func(f *Formula, o Value) Value { return Add(Column[uint64](f), o) }, func(i uint64) uint64 { return offset + i%columns }},
		"index plus row": {func(f *Formula, _ Value) Value { return Add(Index[uint64](f), Row[uint64](f)) }, func(i uint64) uint64 { return i + i/columns }},
	}
	p := MustCompile(func(f *Formula) {
		seed, offset := Parameter[uint64](f, "seed"), Parameter[uint64](f, "offset")
		for name, n := range numberings {
			f.Output(name, step(seed, n.step(f, offset)))
		}
	})
	args := []Arg{Scalar("seed", uint64(seed)), Scalar("offset", offset), RowLength(columns)}
	got, want := map[string][]T{}, map[string][]T{}
	for name, n := range numberings {
		got[name], want[name] = make([]T, rows*columns), make([]T, rows*columns)
		args = append(args, Slice(name, got[name]))
		for i := range want[name] {
			draw(want[name][i:i+1], seed, n.inGo(uint64(i)))
		}
	}
	everyWay(t, p, args, func(way string) {
		for name := range numberings {
			if !slices.Equal(got[name], want[name]) {
				t.Errorf("%s: %T by %s differs", way, T(0), name)
			}
			clear(got[name])
		}
	})
}

func TestFaultyRandomSteps(t *testing.T) {
	for cause, write := range map[string]func(f *Formula) Value{
		"Uniform: n is int64, but must be uint64":         func(f *Formula) Value { return Uniform[float32](1, Index[int64](f)) },
		"Normal: the seed is float32, but must be uint64": func(f *Formula) Value { return Normal[float64](Index[float32](f), 1) },
		"RandomBits: the constant -1 must be a whole":     func(f *Formula) Value { return RandomBits(-1, Index[uint64](f)) },
		"RandomBits: every operand is a constant":         func(f *Formula) Value { return RandomBits(1, 2) },
		"Normal: a Value was never set":                   func(f *Formula) Value { return Normal[float32](Index[uint64](f), Value{}) },
	} {
		if _, err := Compile(func(f *Formula) { f.Output("y", write(f)) }); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
