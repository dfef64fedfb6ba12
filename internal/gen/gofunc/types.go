package gofunc

import (
	"go/token"
	"go/types"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/syntax"
)

// basicElems has an int in 64 bits on every machine.
var basicElems = map[types.BasicKind]ir.Elem{
	types.Bool: ir.Bool, types.Float32: ir.Float32, types.Float64: ir.Float64,
	types.Int8: ir.Int8, types.Int16: ir.Int16, types.Int32: ir.Int32, types.Int64: ir.Int64, types.Int: ir.Int64,
	types.Uint8: ir.Uint8, types.Uint16: ir.Uint16, types.Uint32: ir.Uint32, types.Uint64: ir.Uint64, types.Uint: ir.Uint64,
}

// elemOf returns the type in a formula of one of Go's.
func elemOf(at token.Pos, t types.Type) ir.Elem {
	wayOut := "a kernel has only floats, integers and bools"
	switch u := types.Default(t).Underlying().(type) {
	case *types.Basic:
		if e, known := basicElems[u.Kind()]; known {
			return e
		}
		if u.Info()&types.IsComplex != 0 {
			wayOut = "Go's complex arithmetic has other bits than devmath's, so write out the two parts"
		}
	case *types.Struct:
		if e := narrowFloat(u); e != "" {
			return e
		}
		wayOut = "give each field a variable of its own"
	case *types.Pointer:
		wayOut = "pass the value itself, and return what changes"
	case *types.Slice:
		wayOut = "a kernel works on one element, and a constant table must be an array, such as [...]float32{1, 2}"
	case *types.Array:
		wayOut = "an array can only be a table of constants, so give each element a variable of its own"
	case *types.Signature:
		wayOut = "call a function of the package by its name"
	}
	syntax.Refuse(at, "a kernel cannot have a %s: %s", types.TypeString(t, (*types.Package).Name), wayOut)
	panic("unreachable")
}

// narrowFloat returns the float of package num that has the given structure, if any.
func narrowFloat(s *types.Struct) ir.Elem {
	if s.NumFields() != 1 || s.Field(0).Pkg().Path() != module+"num" {
		return ""
	}
	for _, e := range []ir.Elem{ir.Float16, ir.BFloat16, ir.Float8E4M3, ir.Float8E5M2} {
		if named := s.Field(0).Pkg().Scope().Lookup(string(e[len("num."):])); named != nil && types.Identical(named.Type().Underlying(), s) {
			return e
		}
	}
	return ""
}

// resolved returns a type of the function that is being translated, with its argument for a type parameter.
func (t *translator) resolved(typ types.Type) types.Type {
	if parameter, is := types.Unalias(typ).(*types.TypeParam); is {
		return t.frame.typeArguments[parameter.Index()]
	}
	return typ
}

func (t *translator) elemOf(at token.Pos, typ types.Type) ir.Elem { return elemOf(at, t.resolved(typ)) }
