package gofunc

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/syntax"
)

// exactInMath has the functions of the standard math package whose results are the same on every machine.
var exactInMath = strings.Fields(`Abs Ceil Copysign Dim FMA Float32bits Float32frombits Float64bits Float64frombits Floor Frexp Ilogb
	Inf IsInf IsNaN Ldexp Logb Max Min Mod Modf NaN Nextafter Nextafter32 Remainder Round RoundToEven Signbit Sqrt Trunc`)

// foreign returns the results of a function of another package. The operands so far are any receiver.
func (t *translator) foreign(e *ast.CallExpr, f *types.Func, operands []*value) []*value {
	at, name, path := e.Pos(), f.Name(), ""
	if f.Pkg() != nil {
		path = f.Pkg().Path()
	}
	switch path {
	case "math":
		if !slices.Contains(exactInMath, name) {
			syntax.Refuse(at, "the standard math.%s has other bits than devmath's, and differs between machines: import %smath in its place", name, module)
		}
		fallthrough
	case module + "math":
		return t.ofMath(at, name, t.list(e.Args...))
	case "math/bits":
		operands = t.list(e.Args...)
		if t.DoubtsUnspecified && (strings.HasPrefix(name, "Add") || strings.HasPrefix(name, "Sub")) { // whose carry must be 0 or 1
			t.doubtIf(t.Call(at, "Less", t.whole(1, operands[2].node.Elem), operands[2]))
		}
		return t.ofLibrary(at, "bits."+name, "Bits"+name, operands)
	case module + "generic":
		return t.ofGeneric(e, name)
	case module + "num":
		if results := t.ofNum(e, name, append(operands, t.list(e.Args...)...)); results != nil {
			return results
		}
	}
	syntax.Refuse(at, "a kernel cannot call %s: it has the functions of its own package, of math and math/bits, and of devmath's math, generic and num", f.FullName())
	panic("unreachable")
}

// function calls one of package expr.
func (t *translator) function(at token.Pos, name string, operands ...*value) []*value {
	// Which NaN the function's own arithmetic gives depends on the machine.
	if t.DoubtsUnspecified && (name == "Bits" || name == "Signbit" || name == "Copysign") {
		t.doubtIf(t.Call(at, "IsNaN", t.steps.To(at, operands[len(operands)-1], ir.Float64)))
	}
	return t.guarded(at, name, operands)
}

// ofLibrary inlines a function of package library.
func (t *translator) ofLibrary(at token.Pos, shown, name string, operands []*value) []*value {
	f, has := t.pkg.library.Types.Scope().Lookup(name).(*types.Func)
	if !has {
		syntax.Refuse(at, "a kernel cannot call %s: write it out as a function of the package", shown)
	}
	return t.inline(at, f, nil, operands)
}

// ofMath calls the step that has a function's name, unless the library has Go's own special cases or types for it.
func (t *translator) ofMath(at token.Pos, name string, operands []*value) []*value {
	switch name {
	case "Float32bits", "Float64bits":
		return t.function(at, "Bits", operands...)
	case "Float32frombits":
		return t.function(at, "FromBits[float32]", operands...)
	case "Float64frombits":
		return t.function(at, "FromBits[float64]", operands...)
	}
	if t.pkg.library.Types.Scope().Lookup("Math"+name) != nil || defs.Named(name) == nil {
		return t.ofLibrary(at, "math."+name, "Math"+name, operands)
	}
	return t.function(at, name, operands...)
}

func (t *translator) ofGeneric(e *ast.CallExpr, name string) []*value {
	operands := t.list(e.Args...)
	switch f := defs.Named(name); {
	case name == "Convert", name == "NaN":
		name = syntax.Instantiated(name, t.elemOf(e.Pos(), t.frame.info.TypeOf(e)))
	case f != nil && f.VectorForm != nil:
		name = f.VectorForm.Name
	}
	return t.function(e.Pos(), name, operands...)
}

// ofNum returns the results of a function or a method of a narrow float, or nil for one that a kernel cannot call.
func (t *translator) ofNum(e *ast.CallExpr, name string, operands []*value) []*value {
	at := e.Pos()
	wide := func(i int) *value { return t.steps.To(at, operands[i], ir.Float32) }
	switch name {
	case "Bits":
		return t.function(at, name, operands...)
	case "Signbit":
		encoding := t.steps.To(at, t.function(at, "Bits", operands...)[0], ir.Int32)
		return t.function(at, "GreaterEq", encoding, t.whole(1<<(8*operands[0].node.Elem.Size()-1), ir.Int32))
	case "Equal", "Less":
		return t.function(at, name, wide(0), wide(1))
	case "IsNaN", "IsFinite":
		return t.function(at, name, wide(0))
	case "IsInf":
		return t.ofMath(at, name, []*value{t.steps.To(at, operands[0], ir.Float64), operands[1]})
	case "IsNormal":
		least := t.float(operands[0].node.Elem.Format().MinNormal(), ir.Float32)
		return []*value{t.and(t.Call(at, "IsFinite", wide(0)), t.Call(at, "LessEq", least, t.Call(at, "Abs", wide(0))))}
	}

	var result ir.Elem
	if syntax.Try(func() { result = t.elemOf(at, t.frame.info.TypeOf(e)) }) != nil {
		return nil
	}
	switch {
	case name == "Float32", name == "Float64", strings.HasPrefix(name, "New"):
	case strings.HasSuffix(name, "FromBits"):
		return t.function(at, syntax.Instantiated("FromBits", result), operands...)
	case strings.HasSuffix(name, "NaN"):
		operands = t.ofMath(at, "NaN", nil)
	case strings.HasSuffix(name, "Inf"):
		isNegative := t.Call(at, "Less", operands[0], t.whole(0, ir.Int64))
		return []*value{t.Call(at, "Select", isNegative, t.float(math.Inf(-1), result), t.float(math.Inf(1), result))}
	default:
		return nil
	}
	return []*value{t.steps.To(at, operands[0], result)}
}
