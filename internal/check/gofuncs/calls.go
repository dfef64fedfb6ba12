package gofuncs

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// Calls returns kernels that each call one function or method of a package, which the [Prelude] imports.
// It leaves out those with a type that no kernel has.
func Calls(p *types.Package) (kernels []string) {
	add := func(name string, f *types.Func) {
		if kernel := callOf(name, f.Signature()); f.Exported() && kernel != "" {
			kernels = append(kernels, kernel)
		}
	}
	for _, name := range p.Scope().Names() {
		switch object := p.Scope().Lookup(name).(type) {
		case *types.Func:
			add(p.Name()+"."+name, object)
		case *types.TypeName:
			for method := range types.NewMethodSet(object.Type()).Methods() {
				add(p.Name()+"."+name+"."+method.Obj().Name(), method.Obj().(*types.Func))
			}
		}
	}
	return kernels
}

var (
	// typeArguments has one that satisfies each constraint.
	typeArguments = map[string]string{"Real": "float32", "Float": "float64", "Single": "float32", "Number": "int16", "Signed": "int64", "Integer": "uint32"}
	inKernels     = regexp.MustCompile(`^(bool|u?int\d*|float\d+|num\.(B?Float\w+|Class|Rounding))$`)
)

// callOf returns the kernel for a function, or nothing.
func callOf(name string, s *types.Signature) string {
	spell := func(t types.Type) string {
		if parameter, is := t.(*types.TypeParam); is {
			constraint := parameter.Constraint().String()
			return typeArguments[constraint[strings.LastIndexByte(constraint, '.')+1:]]
		}
		return types.TypeString(t, (*types.Package).Name)
	}
	var instance, params, args, results []string
	for parameter := range s.TypeParams().TypeParams() {
		instance = append(instance, spell(parameter))
	}
	for i, v := range slices.AppendSeq([]*types.Var{s.Recv()}, s.Params().Variables()) {
		switch {
		case v == nil:
		case !inKernels.MatchString(spell(v.Type())):
			return ""
		case spell(v.Type()) == "num.Rounding":
			args = append(args, "num.ToNegativeInf")
		default:
			params, args = append(params, fmt.Sprintf("x%d %s", i, spell(v.Type()))), append(args, fmt.Sprint("x", i))
		}
	}
	for v := range s.Results().Variables() {
		if results = append(results, spell(v.Type())); !inKernels.MatchString(spell(v.Type())) {
			return ""
		}
	}
	callee := name
	if instance != nil {
		callee += "[" + strings.Join(instance, ", ") + "]"
	}
	return fmt.Sprintf("//devmath:kernel\nfunc Call_%s(%s) (%s) { return %s(%s) }\n", strings.ReplaceAll(name, ".", "_"),
		strings.Join(append(params, "_ bool"), ", "), strings.Join(results, ", "), callee, strings.Join(args, ", "))
}
