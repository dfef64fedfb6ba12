package num

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/devmath-go/devmath/internal/ir/format"
)

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// shortest returns the float64 that prints with the fewest digits and still reads back as v in format f.
func shortest(f format.Format, v float64) float64 {
	for digits := 0; isFinite(v); digits++ {
		// Above a power of two the gap is wider, so a decimal on the far side may serve where the nearest does not.
		for _, near := range []float64{v, v * (1 + math.Ldexp(1, -f.FractionBits-3))} {
			if short, _ := strconv.ParseFloat(strconv.FormatFloat(near, 'e', digits, 64), 64); f.Round(short) == v {
				return short
			}
		}
	}
	return v
}

// text returns the shortest decimal that reads back as v in format f.
func text(f format.Format, v float64) []byte {
	return strconv.AppendFloat(nil, shortest(f, v), 'g', -1, 64)
}

// printFloat follows fmt's rules for a float32: without a precision, %v and %g use the fewest digits.
func printFloat(s fmt.State, verb rune, f format.Format, v float64) {
	if _, precise := s.Precision(); !precise && (verb == 'v' || verb == 'g' || verb == 'G' || verb == 's') {
		v = shortest(f, v)
	}
	if verb == 's' {
		verb = 'v'
	}
	fmt.Fprintf(s, fmt.FormatString(s, verb), v)
}

// parse rounds a number to format f once.
func parse(function string, f format.Format, s string) (uint64, error) {
	v, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, &strconv.NumError{Func: function, Num: s, Err: err.(*strconv.NumError).Err}
	}
	// If v is halfway between two values, the digits that it lost decide.
	below, above := math.Nextafter(v, math.Inf(-1)), math.Nextafter(v, math.Inf(1))
	if v != 0 && f.Bits(below) != f.Bits(above) {
		if exact, ok := new(big.Rat).SetString(s); ok {
			switch exact.Cmp(new(big.Rat).SetFloat64(v)) {
			case -1:
				v = below
			case +1:
				v = above
			}
		}
	}
	if format.Overflowed(v, f.Round(v)) {
		return 0, &strconv.NumError{Func: function, Num: s, Err: strconv.ErrRange}
	}
	return f.Bits(v), nil
}

// jsonText quotes what JSON has no number for.
func jsonText(f format.Format, v float64) []byte {
	if !isFinite(v) {
		return strconv.AppendQuote(nil, string(text(f, v)))
	}
	return text(f, v)
}

// fromJSON reads a number or a string. As for any Go value, null changes nothing.
func fromJSON(data []byte, unmarshalText func([]byte) error) error {
	if string(data) == "null" {
		return nil
	}
	if unquoted, err := strconv.Unquote(string(data)); err == nil {
		data = []byte(unquoted)
	}
	return unmarshalText(data)
}
