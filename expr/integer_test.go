package expr_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/num"
)

// These tests compare with Go's own operators. The random formulas then carry that to the GPU, and to every kind of operand.

type anyInteger interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | num.Integer
}

// edges returns the integers around each power of two, and their negatives.
func edges[T anyInteger]() (values []T) {
	for bit := range 64 {
		for _, v := range []uint64{1<<bit - 1, 1 << bit, 1<<bit + 1} {
			values = append(values, T(v), T(-v))
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// pairs returns every pair of edges, and then numbers of all lengths, many of which are at or next to a multiple of their partner.
func pairs[T, U anyInteger]() (x []T, y []U) {
	for _, a := range edges[T]() {
		for _, b := range edges[U]() {
			x, y = append(x, a), append(y, b)
		}
	}
	r := suite.Seeded(1)
	for range 20_001 {
		a, b := T(r.Uint64()>>r.IntN(64)), U(r.Uint64()>>r.IntN(64))
		if r.IntN(2) == 0 && T(b) != 0 {
			a -= a%T(b) + T(r.IntN(2))
		}
		x, y = append(x, a), append(y, b)
	}
	return x, y
}

// everyWay runs a program in tiles on each instruction set, and then as native code where there is any.
func everyWay(t *testing.T, p *Program, args []Arg, verify func(way string)) {
	t.Helper()
	t.Run("tiles", func(t *testing.T) {
		onlyTiles(t)
		for _, level := range isa.Available() {
			suite.On(level, func() { check(t, p.Run(t.Context(), args...)) })
			verify("tiles on " + level.String())
		}
	})
	t.Run("native", func(t *testing.T) {
		eachTarget(t, func(t *testing.T) {
			runNative(t, p, args...)
			verify(t.Name())
		})
	})
}

// An operator is a step, and its meaning in Go.
type operator[T, U, R any] struct {
	step func(x, y Value) Value
	inGo func(x T, y U) R
}

// checkOperators runs one formula with an output for each operator.
func checkOperators[T, U Element, R interface {
	Element
	comparable
}](t *testing.T, x []T, y []U, operators map[string]operator[T, U, R]) {
	t.Helper()
	args, got := []Arg{Slice("x", x), Slice("y", y)}, map[string][]R{}
	p := MustCompile(func(f *Formula) {
		x, y := Input[T](f, "x"), Input[U](f, "y")
		for name, o := range operators {
			f.Output(name, o.step(x, y))
		}
	})
	for name := range operators {
		got[name] = make([]R, len(x))
		args = append(args, Slice(name, got[name]))
	}
	everyWay(t, p, args, func(way string) {
		for name, o := range operators {
			for i, result := range got[name] {
				if want := o.inGo(x[i], y[i]); result != want {
					t.Errorf("%s: %s of %T(%[3]v) and %T(%[4]v) is %v, want %v", way, name, x[i], y[i], result, want)
					break
				}
			}
			clear(got[name])
		}
	})
}

func quotient[T num.Integer](x, y T) T {
	if y == 0 {
		return 0
	}
	return x / y
}

func remainder[T num.Integer](x, y T) T {
	if y == 0 {
		return x
	}
	return x % y
}

func TestIntegerOperators(t *testing.T) {
	t.Run("int32", checkIntegerOperators[int32])
	t.Run("uint32", checkIntegerOperators[uint32])
	t.Run("int64", checkIntegerOperators[int64])
	t.Run("uint64", checkIntegerOperators[uint64])
}

func checkIntegerOperators[T num.Integer](t *testing.T) {
	x, y := pairs[T, T]()
	checkOperators(t, x, y, map[string]operator[T, T, T]{
		"Add":    {Add[Value, Value], func(x, y T) T { return x + y }},
		"Sub":    {Sub[Value, Value], func(x, y T) T { return x - y }},
		"Mul":    {Mul[Value, Value], func(x, y T) T { return x * y }},
		"Div":    {Div[Value, Value], quotient[T]},
		"Mod":    {Mod[Value, Value], remainder[T]},
		"And":    {And[Value, Value], func(x, y T) T { return x & y }},
		"Or":     {Or[Value, Value], func(x, y T) T { return x | y }},
		"Xor":    {Xor[Value, Value], func(x, y T) T { return x ^ y }},
		"Max":    {Max[Value, Value], func(x, y T) T { return max(x, y) }},
		"Min":    {Min[Value, Value], func(x, y T) T { return min(x, y) }},
		"Clamp":  {func(x, y Value) Value { return Clamp(x, 5, y) }, func(x, y T) T { return min(max(x, 5), y) }},
		"Neg":    {func(x, _ Value) Value { return Neg(x) }, func(x, _ T) T { return -x }},
		"Not":    {func(x, _ Value) Value { return Not(x) }, func(x, _ T) T { return ^x }},
		"Select": {func(x, y Value) Value { return Select(Less(x, y), y, x) }, func(x, y T) T { return max(x, y) }},
		"1<<y":   {func(_, y Value) Value { return Shl(1, y) }, func(_, y T) T { return 1 << uint64(y) }},
	})
	checkOperators(t, x, y, map[string]operator[T, T, bool]{
		"Less":      {Less[Value, Value], func(x, y T) bool { return x < y }},
		"LessEq":    {LessEq[Value, Value], func(x, y T) bool { return x <= y }},
		"Greater":   {Greater[Value, Value], func(x, y T) bool { return x > y }},
		"GreaterEq": {GreaterEq[Value, Value], func(x, y T) bool { return x >= y }},
		"Equal":     {Equal[Value, Value], func(x, y T) bool { return x == y }},
		"NotEqual":  {NotEqual[Value, Value], func(x, y T) bool { return x != y }},
	})

	// Native code has other instructions for a constant.
	byConstant := map[string]operator[T, T, T]{}
	for _, c := range []int64{0, 1, -1, 2, 3, 7, -7, 10, 31, 32, 63, 64, 1000, math.MinInt32, math.MaxInt32, 1<<40 + 1, math.MinInt64, math.MaxInt64} {
		v := T(c)
		byConstant[fmt.Sprint("Mul ", c)] = operator[T, T, T]{func(x, _ Value) Value { return Mul(v, x) }, func(x, _ T) T { return v * x }}
		byConstant[fmt.Sprint("Div ", c)] = operator[T, T, T]{func(x, _ Value) Value { return Div(x, v) }, func(x, _ T) T { return quotient(x, v) }}
		byConstant[fmt.Sprint("Mod ", c)] = operator[T, T, T]{func(x, _ Value) Value { return Mod(x, v) }, func(x, _ T) T { return remainder(x, v) }}
		byConstant[fmt.Sprint("Shl ", c)] = operator[T, T, T]{func(x, _ Value) Value { return Shl(x, c) }, func(x, _ T) T { return x << uint64(c) }}
		byConstant[fmt.Sprint("Shr ", c)] = operator[T, T, T]{func(x, _ Value) Value { return Shr(x, c) }, func(x, _ T) T { return x >> uint64(c) }}
	}
	x = append(edges[T](), x[len(x)-1000:]...)
	checkOperators(t, x, x, byConstant)
}

func TestShiftsByAnyInteger(t *testing.T) {
	checkShifts[int32, int64](t)
	checkShifts[int32, uint8](t)
	checkShifts[uint32, int32](t)
	checkShifts[uint32, uint64](t)
	checkShifts[int64, int8](t)
	checkShifts[int64, uint64](t)
	checkShifts[uint64, int16](t)
	checkShifts[uint64, uint32](t)
}

func checkShifts[T, U anyInteger](t *testing.T) {
	x, count := pairs[T, U]()
	checkOperators(t, x, count, map[string]operator[T, U, T]{
		"Shl": {Shl[Value, Value], func(x T, count U) T { return x << uint64(count) }},
		"Shr": {Shr[Value, Value], func(x T, count U) T { return x >> uint64(count) }},
	})
}

func TestConversionsOfIntegers(t *testing.T) {
	for _, test := range []func(*testing.T){
		checkConversionsTo[int8], checkConversionsTo[uint8], checkConversionsTo[int16], checkConversionsTo[uint16],
		checkConversionsTo[int32], checkConversionsTo[uint32], checkConversionsTo[int64], checkConversionsTo[uint64],
	} {
		test(t)
	}
}

func checkConversionsTo[T anyInteger](t *testing.T) {
	x := edges[int64]()
	checkOperators(t, x, x, map[string]operator[int64, int64, T]{
		"by int8": through[int8, T](), "by uint8": through[uint8, T](), "by int16": through[int16, T](), "by uint16": through[uint16, T](),
		"by int32": through[int32, T](), "by uint32": through[uint32, T](), "by int64": through[int64, T](), "by uint64": through[uint64, T](),
	})
}

func through[Via, T anyInteger]() operator[int64, int64, T] {
	return operator[int64, int64, T]{func(x, _ Value) Value { return To[T](To[Via](x)) }, func(x, _ int64) T { return T(Via(x)) }}
}

func TestOperatorsOnBools(t *testing.T) {
	x, y := slices.Repeat([]bool{false, false, true, true}, 33), slices.Repeat([]bool{false, true}, 66)
	// Once as they are loaded, and once as the results of comparisons, which native code keeps as masks.
	for _, via := range []func(Value) Value{func(b Value) Value { return b }, func(b Value) Value { return Less(0, To[float64](b)) }} {
		on := func(step func(x, y Value) Value) func(x, y Value) Value {
			return func(x, y Value) Value { return step(via(x), via(y)) }
		}
		checkOperators(t, x, y, map[string]operator[bool, bool, bool]{
			"Xor":       {on(Xor[Value, Value]), func(x, y bool) bool { return x != y }},
			"Equal":     {on(Equal[Value, Value]), func(x, y bool) bool { return x == y }},
			"NotEqual":  {on(NotEqual[Value, Value]), func(x, y bool) bool { return x != y }},
			"Select":    {on(func(x, y Value) Value { return Select(x, y, Not(y)) }), func(x, y bool) bool { return x == y }},
			"constants": {on(func(x, y Value) Value { return Or(And(x, true), Select(y, false, Xor(y, true))) }), func(x, y bool) bool { return x || !y }},
		})
	}
}

func TestConditionsAsNumbers(t *testing.T) {
	checkConditionAs(t, int8(1))
	checkConditionAs(t, uint16(1))
	checkConditionAs(t, int32(1))
	checkConditionAs(t, uint64(1))
	checkConditionAs(t, float32(1))
	checkConditionAs(t, num.Float16FromBits(0x3C00))
	checkConditionAs(t, num.BFloat16FromBits(0x3F80))
	checkConditionAs(t, num.Float8E4M3FromBits(0x38))
}

func checkConditionAs[T num.Number](t *testing.T, one T) {
	x, y := slices.Repeat([]int32{-1, 0, 1}, 45), make([]int32, 135)
	checkOperators(t, x, y, map[string]operator[int32, int32, T]{reflect.TypeFor[T]().Name(): {
		func(x, y Value) Value { return To[T](Less(x, y)) },
		func(x, y int32) (result T) {
			if x < y {
				result = one
			}
			return result
		},
	}})
}

func TestComparisonsOfHalves(t *testing.T) {
	var x, y []num.Float16
	some := []uint16{0, 0x8000, 1, 0x8001, 0x3C00, 0x3C01, 0xBC00, 0x7C00, 0xFC00, 0x7E00, 0xFC01}
	for _, a := range some {
		for _, b := range some {
			x, y = append(x, num.Float16FromBits(a)), append(y, num.Float16FromBits(b))
		}
	}
	checkOperators(t, x, y, map[string]operator[num.Float16, num.Float16, bool]{
		"Less":   {Less[Value, Value], func(x, y num.Float16) bool { return x.Float32() < y.Float32() }},
		"LessEq": {LessEq[Value, Value], func(x, y num.Float16) bool { return x.Float32() <= y.Float32() }},
		"Equal":  {Equal[Value, Value], func(x, y num.Float16) bool { return x.Float32() == y.Float32() }},
	})
}

func TestFaultyIntegerSteps(t *testing.T) {
	for cause, write := range map[string]func(i Value) Value{
		"Add: operand 2 is int64, but must be int32":         func(i Value) Value { return Add(i, To[int64](i)) },
		"Add is not defined for int16":                       func(i Value) Value { return Add(To[int16](i), 1) },
		"Add is not defined for bool":                        func(i Value) Value { return Add(Less(i, 0), 1) },
		"Less is not defined for bool":                       func(i Value) Value { return Less(Less(i, 0), true) },
		"And is not defined for float32":                     func(i Value) Value { return And(To[float32](i), 1) },
		"And: the constant 1 is int, but must be bool":       func(i Value) Value { return And(Less(i, 0), 1) },
		"Mul: the constant true is bool, but must be int32":  func(i Value) Value { return Mul(i, true) },
		"Div: the constant 0.5 must be a whole number":       func(i Value) Value { return Div(i, 0.5) },
		"Or: the constant 2147483648 must be a whole number": func(i Value) Value { return Or(i, uint32(1<<31)) },
		"Shl: the constant 0.5 must be a whole number":       func(i Value) Value { return Shl(i, 0.5) },
		"Shl: the count is float32, but must be an integer":  func(i Value) Value { return Shl(i, To[float32](i)) },
		"Shl: the count is bool, but must be an integer":     func(i Value) Value { return Shl(i, Less(i, 0)) },
		"Shr is not defined for float64":                     func(i Value) Value { return Shr(To[float64](i), 1) },
		"Shr: a Value was never set":                         func(i Value) Value { return Shr(i, Value{}) },
	} {
		_, err := Compile(func(f *Formula) { f.Output("y", write(Input[int32](f, "i"))) })
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
