package gofuncs

import (
	"fmt"
	"slices"
	"strings"
)

// list returns an expression for each type.
func (w *writer) list(types []string) (values []string) {
	for _, typ := range types {
		values = append(values, w.expression(typ, 2))
	}
	return values
}

// expression returns one that is never a constant, which could overflow.
func (w *writer) expression(typ string, depth int) string {
	if depth == 0 || w.IntN(5) == 0 {
		v := oneOf(w, w.variables...)
		for tries := 0; v.typ != typ && tries < 8; tries++ {
			v = oneOf(w, w.variables...)
		}
		return w.converted(v.name, v.typ, typ)
	}

	// In a form, $T is the type, $x an expression of it, $c that or a constant, and $(name) an expression of another type.
	form := oneOf(w, w.formsOf(typ)...)
	var text strings.Builder
	for {
		before, after, found := strings.Cut(form, "$")
		if text.WriteString(before); !found {
			return "(" + text.String() + ")"
		}
		switch form = after[1:]; {
		case after[0] == 'T':
			text.WriteString(typ)
		case after[0] == '(':
			var other string
			other, form, _ = strings.Cut(form, ")")
			text.WriteString(w.expression(other, depth-1))
		case after[0] == 'c' && w.IntN(2) == 0 && slices.Contains(floats, typ):
			text.WriteString(oneOf(w, "1", "2", "-1", "0.1", "0.5", "math.Pi", "1e-30", "(1 << 20)"))
		case after[0] == 'c' && w.IntN(2) == 0 && slices.Contains(integers, typ):
			text.WriteString(oneOf(w, "1", "2", "3", "7", "16", "100", "127"))
		default:
			text.WriteString(w.expression(typ, depth-1))
		}
	}
}

func (w *writer) formsOf(typ string) []string {
	arithmetic := []string{"$x + $c", "$c - $x", "$x * $c", "-$x", "min($x, $c)", "max($c, $x, $x)"}
	switch {
	case typ == "bool":
		compared := "$(" + oneOf(w, slices.Concat(floats, integers)...) + ")"
		comparison := compared + oneOf(w, " < ", " <= ", " > ", " >= ", " == ", " != ") + oneOf(w, compared, "0", "3")
		return []string{
			comparison, comparison, comparison, comparison, "$x && $x", "$x || $x", "!$x", "$x == $x",
			"math.IsNaN($(float64))", "stdmath.IsInf($(float64), 0)", "$(num.Float16).Less($(num.Float16))", "$(num.BFloat16).IsNormal()",
		}
	case slices.Contains(halves, typ):
		return []string{"generic.Mul($x, $x)", "generic.Sqrt($x)", "generic.Neg($x)", "generic.Convert[$T]($(int32), num.ToZero)"}
	case slices.Contains(integers, typ):
		count := "$(" + oneOf(w, "uint8", "uint32", "uint64") + ")"
		return append(arithmetic,
			"$x / ($c | 1)", "$x % ($c | 1)", "$x / 4", "$x % 10", "$x & $c", "$x | $c", "$x ^ $c", "$x &^ $c", "^$x", "$x << 3", "$x >> 5", "$x << "+count, "$x >> "+count, "$x >> ($(int32) & 15)",
			"$T(digits[$(int) & 15])", "$T(squares[$(uint8) % 50])", "$T(bits.OnesCount32($(uint32)))", "$T(bits.RotateLeft64($(uint64), 9))",
			"$T(math.Float32bits(generic.Fmax($(float32), -9)))", "$T(num.NewFloat16(float32($(int16))).Bits())")
	}
	return append(arithmetic,
		"$x / $c", "$x*$x + $c", "generic.Abs($x)", "generic.Sqrt($x)", "generic.Copysign($x, $T($(int8)))", "generic.AddRounded($x, $x, num.ToPositiveInf)",
		"generic."+oneOf(w, "Exp", "Log", "Tanh", "Floor")+"($x)", "$T(math."+oneOf(w, "Sin", "Log1p", "Round")+"($(float64)))", "$T(stdmath.Trunc($(float64)))",
		"$T(stdmath.FMA($(float64), 3, $(float64)))", "$T(weights[$(uint32) % 6])", "$T(grid[$(uint16) % 3][$(int64) & 1])", "$T($(meters).halved())")
}

// converted returns an expression in another type.
func (w *writer) converted(x, from, to string) string {
	switch {
	case from == to:
		return x
	case from == "bool":
		return w.converted(fmt.Sprintf("whole(%s)", x), "int32", to)
	case slices.Contains(halves, from):
		return w.converted(x+".Float32()", "float32", to)
	case to == "bool":
		return fmt.Sprintf("(%s > 1)", x)
	case slices.Contains(halves, to):
		return fmt.Sprintf("num.New%s(%s)", strings.TrimPrefix(to, "num."), w.converted(x, from, "float64"))
	case slices.Contains(floats, from) && slices.Contains(integers, to): // which Go defines only if the value fits
		return fmt.Sprintf("%s(generic.Fmin(generic.Abs(%s), 120))", to, x)
	}
	return fmt.Sprintf("%s(%s)", to, x)
}
