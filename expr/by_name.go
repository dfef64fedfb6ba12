package expr

import (
	"strings"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// Apply calls the function of this package that has the given name, in any letter case, and returns its results.
// It is for front ends that build formulas from their own input, as [Parse] does. A program that calls it links every function.
//
// A function that takes a type has that in its name, as in "To[int32]". A rounding mode is
// a last operand, a constant. [While], [Gather] and [Entry] cannot be called in this way.
func Apply(f *Formula, name string, operands ...Value) []Value {
	f.checkOpen(name)
	function := functionNamed(name)
	if function.call == nil {
		refuse("there is no function %s", name)
	}
	wanted, mode := function.operands, num.ToNearestEven
	if function.rounded {
		wanted++
	}
	if len(operands) != wanted {
		refuse("%s takes %d operands, but is given %d", name, wanted, len(operands))
	}
	if function.rounded {
		n := f.operand(name, operands[wanted-1], ir.Uint8)
		if n.Kind != formula.Constant || !n.Elem.Integer() || n.Bits > uint64(num.ToPositiveInf) {
			refuse("%s: the last operand must be a rounding mode", name)
		}
		mode = num.Rounding(n.Bits)
	}
	return function.call(f, operands[:function.operands], mode)
}

// A namedFunction is one of this package's, in the form that all can take.
type namedFunction struct {
	operands int
	rounded  bool
	call     func(f *Formula, operands []Value, mode num.Rounding) []Value
}

// functionNamed returns one with no call if there is none.
func functionNamed(name string) namedFunction {
	name = strings.ToLower(name)
	if plain, argument, generic := strings.Cut(name, "["); generic {
		if typeName, closed := strings.CutSuffix(argument, "]"); closed {
			if t, known := typeNamed(typeName); known {
				return t.function(plain)
			}
		}
		return namedFunction{}
	}
	if definition, kernels := catalogFunction(name); definition != nil {
		return namedFunction{len(definition.Instances()[0].Inputs()), definition.Rounded(), func(_ *Formula, operands []Value, mode num.Rounding) []Value {
			return reduce(definition, kernels, mode, operands...)
		}}
	}
	return handWrittenFunction(name)
}

func handWrittenFunction(name string) namedFunction {
	if f := map[string]func(Value) Value{"not": Not, "bits": Bits, "real": Real, "imag": Imag, "columnsum": ColumnSum}[name]; f != nil {
		return ofOne(f)
	}
	if f := map[string]func(x, y Value) Value{
		"less": Less[Value, Value], "lesseq": LessEq[Value, Value], "greater": Greater[Value, Value], "greatereq": GreaterEq[Value, Value],
		"equal": Equal[Value, Value], "notequal": NotEqual[Value, Value], "complex": Complex[Value, Value],
		"and": And[Value, Value], "or": Or[Value, Value], "xor": Xor[Value, Value], "shl": Shl[Value, Value], "shr": Shr[Value, Value],
		"randombits": RandomBits[Value, Value],
	}[name]; f != nil {
		return ofTwo(f)
	}
	if name == "select" {
		return namedFunction{operands: 3, call: func(_ *Formula, a []Value, _ num.Rounding) []Value { return []Value{Select(a[0], a[1], a[2])} }}
	}
	return namedFunction{}
}

func ofNone(call func(*Formula) Value) namedFunction {
	return namedFunction{call: func(f *Formula, _ []Value, _ num.Rounding) []Value { return []Value{call(f)} }}
}

func ofOne(call func(Value) Value) namedFunction {
	return namedFunction{operands: 1, call: func(_ *Formula, a []Value, _ num.Rounding) []Value { return []Value{call(a[0])} }}
}

func ofTwo(call func(x, y Value) Value) namedFunction {
	return namedFunction{operands: 2, call: func(_ *Formula, a []Value, _ num.Rounding) []Value { return []Value{call(a[0], a[1])} }}
}

// A namedType is an element type, with the functions that take it as an argument.
type namedType struct {
	elem     ir.Elem
	function func(name string) namedFunction
}

// typeNamed takes a name in lower case.
func typeNamed(name string) (t namedType, known bool) {
	name = strings.TrimPrefix(name, "num.")
	for _, t := range []namedType{
		floatType[float32](), floatType[float64](), realType[num.Float16](), realType[num.BFloat16](),
		encodedType[num.Float8E4M3](), encodedType[num.Float8E5M2](), convertibleType[complex64](), convertibleType[complex128](),
		numberType[int8](), numberType[int16](), numberType[int32](), numberType[int64](),
		numberType[uint8](), numberType[uint16](), numberType[uint32](), numberType[uint64](), elementType[bool](),
	} {
		if strings.EqualFold(strings.TrimPrefix(string(t.elem), "num."), name) {
			return t, true
		}
	}
	return t, false
}

// with returns the type with further functions.
func (t namedType) with(functions map[string]namedFunction) namedType {
	return namedType{t.elem, func(name string) namedFunction {
		if f, has := functions[name]; has || t.function == nil {
			return f
		}
		return t.function(name)
	}}
}

func elementType[T Element]() namedType {
	t := namedType{elem: formula.ElemOf[T]()}
	typed := namedFunction{operands: 1, call: func(f *Formula, a []Value, _ num.Rounding) []Value {
		return []Value{To[T](Value{formula: f, node: f.operand("To", a[0], t.elem)})}
	}}
	return t.with(map[string]namedFunction{"to": typed, "constant": typed})
}

func convertibleType[T num.Number | num.Complex]() namedType {
	convert := func(_ *Formula, a []Value, mode num.Rounding) []Value { return []Value{Convert[T](a[0], mode)} }
	return elementType[T]().with(map[string]namedFunction{"convert": {1, true, convert}})
}

func numberType[T num.Number]() namedType {
	return convertibleType[T]().with(map[string]namedFunction{
		"index": ofNone(Index[T]), "row": ofNone(Row[T]), "column": ofNone(Column[T]), "columns": ofNone(Columns[T]),
	})
}

func encodedType[T num.Real | num.Float8]() namedType {
	return numberType[T]().with(map[string]namedFunction{"frombits": ofOne(FromBits[T])})
}

func realType[T num.Real]() namedType {
	return encodedType[T]().with(map[string]namedFunction{"nan": ofOne(NaN[T])})
}

func floatType[T num.Float]() namedType {
	return realType[T]().with(map[string]namedFunction{"uniform": ofTwo(Uniform[T, Value, Value]), "normal": ofTwo(Normal[T, Value, Value])})
}
