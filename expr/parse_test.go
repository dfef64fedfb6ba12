package expr_test

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/generic"
)

// parsed compiles a text whose value is converted to the float64 output y.
func parsed(text string) (*Program, error) {
	return Compile(func(f *Formula) {
		x := Input[float32](f, "x")
		Input[int32](f, "n")
		Input[uint8](f, "type")
		Table[float32](f, "t")
		v := Parse(f, text)
		f.Output("y", To[float64](Select(Equal(x, x), v, v)))
	})
}

func runParsed(t *testing.T, p *Program) float64 {
	y := make([]float64, 2)
	check(t, p.Run(t.Context(), Slice("x", []float32{-2.5, 1}), Slice("n", []int32{-7, 3}), Slice("type", []uint8{200, 0}), Slice("t", []float32{5, 6}), Slice("y", y)))
	return y[0]
}

func TestParse(t *testing.T) {
	for text, want := range map[string]float64{
		"2*x + 1":                      -4,
		"-x * (1/2)":                   0,
		"x * (1/2.0)":                  -1.25,
		"x * (0.1 + 0.2 - 0.3)":        0,
		"x*0 + (1 + 0x1p-24 + 1e-100)": 1 + 0x1p-23, // which two roundings would take to 1
		"x * (1<<100 >> 99)":           -5,
		"EXP(x)":                       float64(generic.Exp[float32](-2.5)),
		"x / sqrt(2)":                  float64(float32(-2.5) / math.Sqrt2),
		"x - mean(x)":                  -1.75,
		"select(x > 0 || n < 0, x, 0)": -2.5,
		"n/2*10 + n%2":                 -31,
		"n &^ 1 ^ 3":                   -7&^1 ^ 3,
		"1 << uint32(-n)":              128,
		"type + 100":                   44,
		"^type >> 1":                   27,
		"int32(x*3)":                   -7,
		"to[int32](x*3)":               -8,
		"Convert[int64](x, toZero)":    -2,
		"modf(x)[1]":                   -0.5,
		"gather(t, n+8, 0)":            6,
		"columns[int32]() + n":         -5,
		"float32(BFloat16(x + 300))":   298,
		"!(x < 0) == false":            1,
	} {
		p, err := parsed(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := runParsed(t, p); got != want {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
}

func TestParseFaults(t *testing.T) {
	for text, cause := range map[string]string{
		"x**2":                            "column 2: ** is not an operator: write pow(x, y)",
		"1 + x^2":                         "column 6: ^ is the exclusive or of integers: write pow(x, y)",
		"x * 2.5^2":                       "write pow(x, y)",
		"x % 2":                           "write mod(x, y)",
		"x + n":                           "column 3: + has a float32 and a int32",
		"n * 0.5":                         "must be a whole number",
		"x * 1e39":                        "overflows float32",
		"x * 1e999999999":                 "column 5: the constant is too large",
		"x * (1 << 99999)":                "the count of a shift",
		"x * (1/0)":                       "divided by zero",
		"/* é */ y":                       "column 9: the formula has nothing named y",
		"x +\n  frobnicate(x)":            "line 2, column 3: there is no function frobnicate",
		"pow(x)":                          "pow takes 2 operands, but is given 1",
		"sincos(x)":                       "has 2 results",
		"sincos(x)[2]":                    "a constant below 2",
		"index()":                         "index needs a type",
		"t":                               "t is a table",
		"gather(x, 0, 0)":                 "no table named x",
		"addRounded(x, x, 7)":             "must be a rounding mode",
		"x +":                             "column 4: expected operand",
		"":                                "column 1: expected operand",
		`"x"`:                             "only numbers and bools",
		"x.y":                             "only numbers and bools",
		strings.Repeat("(", 1000):         "column 201: more than 200 brackets",
		strings.Repeat("x+", 1<<20) + "x": "more than 65536",
	} {
		if _, err := parsed(text); err == nil || !strings.Contains(err.Error(), cause) || !strings.HasPrefix(err.Error(), "expr.Compile: parse_test.go:") {
			t.Errorf("%.40q: got %v, want %q", text, err, cause)
		}
	}
}

// A text gives a program that runs, or an error with a place. It never panics.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"x * rsqrt(mean(x*x) + 1e-5)", "select(n>>1 &^ 3 != 0, -x, gather(t, type, 'a'))", "real(complex(x, 1) * 2i)", "sincos(x)[1-1]",
		"uniform[float32](7, index[uint64]())", "convert[float8e4m3](x, ToZero)", "sum(sum(x)) + argmax(x)", "func() {}", "\ufeffx //line a:9",
	} {
		f.Add(seed)
	}
	inText := regexp.MustCompile(`Parse: (line \d+, )?column \d+: |Parse: the text|: (Select|To|a complex)`)
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := parsed(text); err == nil {
			runParsed(t, p)
		} else if !inText.MatchString(err.Error()) {
			t.Error(err)
		}
	})
}

func TestEntry(t *testing.T) {
	squares := make([]int16, 100)
	for i := range squares {
		squares[i] = int16(-i * i)
	}
	p := MustCompile(func(f *Formula) {
		i := Input[int64](f, "i")
		f.Output("y", Add(To[float64](Entry(squares, i)), Entry([]float64{0.5, 0.25, 0.125}, To[int8](i))))
	})
	i, y := []int64{0, 2, 3, 99, 100, -1, 1<<32 + 1}, make([]float64, 7)
	for range 2 { // in tiles, and then in native code
		check(t, p.Run(t.Context(), Slice("i", i), Slice("y", y)))
		if got := fmt.Sprint(y); got != "[0.5 -3.875 -9 -9801 0 0 0.25]" {
			t.Error(got)
		}
		_, err := p.Bind(Slice("i", i), Slice("y", y))
		check(t, err)
	}
}
