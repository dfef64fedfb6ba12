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
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

func randomComplex[T num.Complex](seed uint64, n int) []T {
	r, s := suite.Seeded(seed), make([]T, n)
	for i := range s {
		s[i] = T(complex(r.NormFloat64(), r.NormFloat64()))
	}
	return s
}

func TestComplexOperators(t *testing.T) {
	t.Run("complex64", checkComplexOperators[complex64])
	t.Run("complex128", checkComplexOperators[complex128])
}

func checkComplexOperators[T num.Complex](t *testing.T) {
	x, y := randomComplex[T](1, 1001), randomComplex[T](2, 1001)
	copy(y, x[:100])
	y[0] = generic.Conj(x[0])
	checkOperators(t, x, y, map[string]operator[T, T, T]{
		"Add":      {Add[Value, Value], func(x, y T) T { return x + y }},
		"Sub":      {Sub[Value, Value], func(x, y T) T { return x - y }},
		"Mul":      {Mul[Value, Value], generic.CMul[T]},
		"Div":      {Div[Value, Value], generic.CDiv[T]},
		"Neg":      {func(x, _ Value) Value { return Neg(x) }, func(x, _ T) T { return -x }},
		"constant": {func(x, _ Value) Value { return Sub(0.1-2i, Mul(x, 3)) }, func(x, _ T) T { return 0.1 - 2i - generic.CMul(x, 3) }},
		"parts": {
			func(x, y Value) Value { return Complex(Imag(x), Real(y)) },
			func(x, y T) T { return T(complex(imag(complex128(x)), real(complex128(y)))) },
		},
		"To": {
			func(x, y Value) Value { return Add(To[T](To[complex64](x)), To[T](To[int8](Real(y)))) },
			func(x, y T) T {
				return T(complex64(x)) + T(complex(math.RoundToEven(real(complex128(y))), 0))
			},
		},
		"Select": {func(x, y Value) Value { return Select(Equal(x, y), 1i, y) }, func(x, y T) T {
			if x == y {
				return 1i
			}
			return y
		}},
	})
}

// With only complex arrays, a kernel may hold them in another order among its lanes.
func TestComplexLoop(t *testing.T) {
	x, c := randomComplex[complex64](1, 333), randomComplex[complex64](2, 333)
	checkOperators(t, x, c, map[string]operator[complex64, complex64, complex64]{
		"orbit": {
			func(x, c Value) Value {
				return While(9, []Value{x}, func(z []Value) Value { return Less(CAbs(z[0]), 2) },
					func(z []Value) []Value { return []Value{Add(Mul(z[0], z[0]), c)} })[0]
			},
			func(z, c complex64) complex64 {
				for round := 0; round < 9 && generic.CAbs[float32](z) < 2; round++ {
					z = generic.CMul(z, z) + c
				}
				return z
			},
		},
	})
}

func TestRotationInPlace(t *testing.T) {
	t.Run("complex64", checkRotation[complex64])
	t.Run("complex128", checkRotation[complex128])
}

func checkRotation[T num.Complex](t *testing.T) {
	p := MustCompile(func(f *Formula) {
		f.Output("out", Add(Mul(Input[T](f, "z"), ColumnInput[T](f, "turn")), RowInput[T](f, "shift")))
	})
	for _, columns := range []int{3, 8, 13, 64, 75} {
		const rows = 11
		z, turn, shift := randomComplex[T](1, rows*columns), randomComplex[T](2, columns), randomComplex[T](3, rows)
		got := slices.Clone(z)
		everyWay(t, p, []Arg{Slice("z", got), Slice("out", got), Slice("turn", turn), Slice("shift", shift)}, func(way string) {
			for i := range z {
				if want := generic.CMul(z[i], turn[i%columns]) + shift[i/columns]; got[i] != want {
					t.Fatalf("%s: element %d in rows of %d is %v, want %v", way, i, columns, got[i], want)
				}
			}
			copy(got, z)
		})
	}
}

func TestComplexValuesOnRows(t *testing.T) {
	t.Run("complex64", checkComplexRows[complex64, float32])
	t.Run("complex128", checkComplexRows[complex128, float64])
}

// checkComplexRows has a complex value of every shape, and two reductions.
func checkComplexRows[T num.Complex, R num.Float](t *testing.T) {
	p := MustCompile(func(f *Formula) {
		turned := Mul(Input[T](f, "z"), ColumnInput[T](f, "turn"))
		z := Add(Sub(turned, RowInput[T](f, "shift")), Conj(Parameter[T](f, "c")))
		sum := Complex(Sum(Real(z)), Sum(Imag(z)))
		f.Output("sum", sum)
		f.Output("out", Sub(z, sum))
	})
	const c = 0.1 + 0.7i
	for _, columns := range []int{1, 3, 21, 530, 70_001} {
		rows := 2 + 100/columns
		z, turn, shift := randomComplex[T](1, rows*columns), randomComplex[T](2, columns), randomComplex[T](3, rows)
		want, wantSums := make([]T, len(z)), make([]T, rows)
		for row := range rows {
			values, re, im := want[row*columns:][:columns], make([]R, columns), make([]R, columns)
			vecmath.CMul(values, z[row*columns:][:columns], turn)
			for i := range values {
				values[i] = values[i] - shift[row] + generic.Conj(T(c))
				re[i], im[i] = R(real(complex128(values[i]))), R(imag(complex128(values[i])))
			}
			wantSums[row] = T(complex(float64(vecmath.Sum(re)), float64(vecmath.Sum(im))))
			for i := range values {
				values[i] -= wantSums[row]
			}
		}
		got, sums := slices.Clone(z), make([]T, rows)
		args := []Arg{Slice("z", got), Slice("out", got), Slice("turn", turn), Slice("shift", shift), Slice("sum", sums), Scalar("c", c)}
		everyWay(t, p, args, func(way string) {
			if !slices.Equal(got, want) || !slices.Equal(sums, wantSums) {
				t.Errorf("%s: rows of %d are wrong", way, columns)
			}
			copy(got, z)
			clear(sums)
		})
	}
}

func TestComplexParameters(t *testing.T) {
	p := MustCompile(func(f *Formula) { f.Output("y", Add(Input[complex64](f, "x"), Parameter[complex64](f, "c"))) })
	if got := p.Ports()[1].Type; got != reflect.TypeFor[complex64]() {
		t.Errorf("the parameter has the type %v", got)
	}
	y := make([]complex64, 5)
	call, err := p.Bind(Slice("x", make([]complex64, 5)), Slice("y", y), Scalar("c", 0))
	check(t, err)
	for want, arg := range map[complex64]Arg{
		1 + 2i: Scalar("c", 1+2i), 1 + 3i: Scalar("c", complex64(1+3i)), 1: Scalar("c", 1), 0.1i: Scalar("c", 0.1i), 2.5: Scalar("c", num.NewFloat16(2.5)),
	} {
		check(t, call.Set(arg))
		if check(t, call.Run(t.Context())); y[4] != want {
			t.Errorf("got %v, want %v", y[4], want)
		}
	}
	if err := call.Set(Scalar("c", 1e300i)); err == nil || !strings.Contains(err.Error(), "overflows float32") {
		t.Errorf("got %v for a part that overflows", err)
	}
}

func TestFaultyComplexSteps(t *testing.T) {
	for cause, write := range map[string]func(z, x Value) Value{
		"Mul: operand 2 is float32, but must be complex64": func(z, x Value) Value { return Mul(z, x) },
		"Exp is not defined for complex64":                 func(z, _ Value) Value { return Exp(z) },
		"Less is not defined for complex64":                func(z, _ Value) Value { return Less(z, 0) },
		"CAbs is not defined for float32":                  func(_, x Value) Value { return CAbs(x) },
		"Real is not defined for float32":                  func(_, x Value) Value { return Real(x) },
		"take Real, Imag or CAbs":                          func(z, _ Value) Value { return To[float32](z) },
		"(0+1i) has an imaginary part":                     func(_, x Value) Value { return Add(x, 1i) },
		"1e+300 overflows float32":                         func(z, _ Value) Value { return Add(z, 1e300i) },
	} {
		_, err := Compile(func(f *Formula) { f.Output("y", write(Input[complex64](f, "z"), Input[float32](f, "x"))) })
		if !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
