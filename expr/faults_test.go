package expr_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/num"
)

func TestFaultyFormulas(t *testing.T) {
	var foreign Value
	MustCompile(func(f *Formula) {
		foreign = Input[float32](f, "x")
		f.Output("y", foreign)
	})
	for cause, write := range map[string]func(f *Formula, x Value) Value{
		"Add: operand 2 is float64, but must be float32": func(f *Formula, x Value) Value { return Add(x, To[float64](x)) },
		"Select: operand 1 is float32, but must be bool": func(f *Formula, x Value) Value { return Select(x, x, 0) },
		"Norm is not defined for num.BFloat16":           func(f *Formula, x Value) Value { return Norm(To[num.BFloat16](x)) },
		"Convert is not defined for int64 and int32":     func(f *Formula, x Value) Value { return Convert[int64](Ilogb(x), num.ToZero) },
		"Sum: its operand is the same throughout a run":  func(f *Formula, x Value) Value { return Sum(Sum(Sum(x))) },
		"Exp: a ColumnSum can only be an output":         func(f *Formula, x Value) Value { return Exp(ColumnSum(x)) },
		"ColumnSum: its operand does not vary along":     func(f *Formula, x Value) Value { return ColumnSum(Sum(x)) },
		"ColumnSum is not defined for bool":              func(f *Formula, x Value) Value { return ColumnSum(IsNaN(x)) },
		"Pown: the constant 0.5 must be a whole number":  func(f *Formula, x Value) Value { return Pown(x, 0.5) },
		"IntMax: the constant -1 must be a whole number": func(f *Formula, x Value) Value { return IntMax(To[uint64](x), -1) },
		"Mul: every operand is a constant":               func(f *Formula, x Value) Value { return Mul(1, 2) },
		"Select: nothing gives the result a type":        func(f *Formula, x Value) Value { return Select(IsNaN(x), 1, 0) },
		"AddRounded: unknown rounding mode 9":            func(f *Formula, x Value) Value { return AddRounded(x, x, 9) },
		"Exp: a Value was never set":                     func(f *Formula, x Value) Value { return Exp(Value{}) },
		"Add: a Value belongs to another formula":        func(f *Formula, x Value) Value { return Add(x, foreign) },
		"Exp: the formula is not being compiled":         func(f *Formula, x Value) Value { return Exp(foreign) },
		`the name "x" is declared twice`:                 func(f *Formula, x Value) Value { return Input[float32](f, "x") },
		"output y depends on no slice":                   func(f *Formula, x Value) Value { return Parameter[float32](f, "c") },
	} {
		_, err := Compile(func(f *Formula) { f.Output("y", write(f, Input[float32](f, "x"))) })
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.HasPrefix(err.Error(), "expr.Compile: faults_test.go:") {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	for cause, write := range map[string]func(*Formula){
		"is nil": nil, "no output": func(*Formula) {},
	} {
		if _, err := Compile(write); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestFaultyRuns(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		x := FMA(Input[float32](f, "x"), ColumnInput[float32](f, "w"), Parameter[float32](f, "c"))
		f.Output("y", x)
		f.Output("sum", Sum(x))
	})
	memory := make([]float32, 20)
	x, y, w, sum := memory[:6], memory[6:12], memory[12:15], memory[15:17]
	good := []Arg{Slice("x", x), Slice("y", y), Slice("w", w), Slice("sum", sum), Scalar("c", float32(1)), RowLength(3), Cores(1)}
	for _, c := range []struct {
		replaced int
		by       Arg
		cause    string
	}{
		{0, Cores(1), "x is not given"},
		{6, Slice("x", x), "x is given twice"},
		{6, Slice("z", x), `nothing named "z"`},
		{6, Arg{}, "the zero Arg"},
		{6, Cores(0), "cores is 0"},
		{4, Scalar("c", true), "c: true is bool, but must be float32"},
		{0, Slice("x", []float64{}), "x is float32 in the formula, but is given as float64"},
		{4, Slice("c", x), "c is a parameter"},
		{0, Scalar("x", float32(1)), "x needs a slice"},
		{1, Slice("y", y[1:]), "lengths differ: x has 6 elements and y has 5"},
		{2, Slice("w", x), "w has 6 elements, but needs one for each column, of which there are 3"},
		{3, Slice("sum", sum[1:]), "sum has 1 elements, but needs one for each row, of which there are 2"},
		{5, RowLength(4), "no whole number of rows of 4"},
		{5, RowLength(0), "row length is 0"},
		{1, Slice("y", memory[1:7]), "y overlaps x"},
		{3, Slice("sum", w[1:]), "sum overlaps w"},
		{3, Slice("sum", y[4:]), "the outputs y and sum overlap"},
	} {
		args := slices.Clone(good)
		args[c.replaced] = c.by
		if err := p.Run(t.Context(), args...); err == nil || !strings.Contains(err.Error(), c.cause) || slices.Max(memory) != 0 {
			t.Errorf("got %v and %v, want %q", err, memory, c.cause)
		}
	}
	for _, unmade := range []*Program{nil, {}} {
		if err := unmade.Run(t.Context(), good...); err == nil || !strings.Contains(err.Error(), "never compiled") {
			t.Errorf("got %v", err)
		}
	}
	if check(t, p.Run(t.Context(), good...)); sum[1] != 3 {
		t.Error(sum)
	}
}
