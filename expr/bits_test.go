package expr_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/num"
)

func TestEncodingsPassUnchanged(t *testing.T) {
	checkEncodings[float32, uint32](t)
	checkEncodings[float64, uint64](t)
	checkEncodings[num.Float16, uint16](t)
	checkEncodings[num.BFloat16, uint16](t)
	checkEncodings[num.Float8E4M3, uint8](t)
	checkEncodings[num.Float8E5M2, uint8](t)
}

// The edges of the integers encode NaNs of both signs, with many payloads.
func checkEncodings[T num.Real | num.Float8, U anyInteger](t *testing.T) {
	checkOperators(t, edges[U](), edges[U](), map[string]operator[U, U, U]{
		"there and back": {func(x, _ Value) Value { return Bits(FromBits[T](x)) }, func(x, _ U) U { return x }},
	})
}

// Steps may leave the bits of a NaN open only where nothing sees them.
func TestBitsOfAComputedNaN(t *testing.T) {
	nan := math.Float32frombits(0xFFC01234)
	x := slices.Repeat([]float32{float32(math.Inf(1)), nan, 0, 1.5, -2}, 21)
	difference := func(x, y float32) uint32 { return math.Float32bits(generic.Sub(x, y)) }
	checkOperators(t, x, x, map[string]operator[float32, float32, uint32]{
		"Sub":  {func(x, y Value) Value { return Bits(Sub(x, y)) }, difference},
		"Neg":  {func(x, y Value) Value { return Bits(Neg(Div(x, y))) }, func(x, y float32) uint32 { return math.Float32bits(generic.Div(x, y)) ^ 1<<31 }},
		"Imag": {func(x, y Value) Value { return Bits(Imag(Sub(Complex(1, x), Complex(2, y)))) }, difference},
		"Mul":  {func(x, _ Value) Value { return Bits(Mul(FromBits[float32](Bits(x)), 1)) }, func(x, _ float32) uint32 { return math.Float32bits(generic.Mul(x, 1)) }},
	})
}

func TestClassesAreNumbers(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		class := Classify(Input[float32](f, "x"))
		f.Output("class", class)
		f.Output("number", To[float32](class))
		f.Output("isNotNaN", To[bool](class))
	})
	if got := p.Ports()[1].Type; got != reflect.TypeFor[num.Class]() {
		t.Errorf("the port has the type %v", got)
	}
	x, classes, bytes, numbers, isNotNaN := []float32{1, 0, float32(math.NaN())}, make([]num.Class, 3), make([]uint8, 3), make([]float32, 3), make([]bool, 3)
	for _, class := range []Arg{Slice("class", classes), Slice("class", bytes)} {
		check(t, p.Run(t.Context(), Slice("x", x), class, Slice("number", numbers), Slice("isNotNaN", isNotNaN)))
	}
	if got, want := fmt.Sprint(classes, bytes, numbers, isNotNaN), "[Normal Zero NaN] [4 2 0] [4 2 0] [true true false]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFaultyStepsOnEncodings(t *testing.T) {
	for cause, write := range map[string]func(f *Formula, x Value) Value{
		"Bits is not defined for uint32":                    func(_ *Formula, x Value) Value { return Bits(Bits(x)) },
		"FromBits: operand 1 is uint32, but must be uint64": func(_ *Formula, x Value) Value { return FromBits[float64](Bits(x)) },
		"Add is not defined for num.Float8E4M3":             func(_ *Formula, x Value) Value { return Add(To[num.Float8E4M3](x), 1) },
		"465 overflows num.Float8E4M3":                      func(f *Formula, _ Value) Value { return Constant[num.Float8E4M3](f, 465) },
		"128 must be a whole number that int8 holds":        func(f *Formula, _ Value) Value { return Constant[int8](f, 128) },
	} {
		_, err := Compile(func(f *Formula) { f.Output("y", write(f, Input[float32](f, "x"))) })
		if !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
