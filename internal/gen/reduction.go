package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/golang"
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A reduction has three methods, all written from its graph. The shortest inputs have straight-line
// Go for each length, those of a few lines have one vector kernel, and the rest take a pass for each tier of folds.

// reductions is the data of the templates for all reductions.
type reductions struct {
	Arch   arch
	All    []reduction
	Folds  []reduction // those that are nothing but a fold
	Passes []*pass
}

// A reduction is an instance, with its code.
type reduction struct {
	*defs.Instance
	Name     string
	Unrolled []unrolledCode // by length
	Short    *ir.Kernel     // for lengths from ShortFrom to ShortTo
	Long     string         // the statements that set result by passes

	ShortFrom, ShortTo int
	Generic            bool // whether the template is in a function with a type parameter T
}

// unrolledCode is the Go for one length.
type unrolledCode struct{ Statements, Result string }

// A pass goes once through the inputs, and gives the results of some folds.
type pass struct {
	Name           string
	Whole, Partial *ir.Kernel // see package vector
	Folds          []*defs.Instance
}

// typedName is the name of a reduction for one type.
func typedName(in *defs.Instance) string { return in.Function.Name + in.T.Tag() }

// Longest returns the greatest length that is unrolled.
func (r reduction) Longest() int { return len(r.Unrolled) - 1 }

// HasShortcut reports whether a NaN from the unrolled code or the short kernel may stand for a doubt.
func (r reduction) HasShortcut() bool { return formula.CompositeOf(r.Instance).Shortcuts != nil }

// InGeneric returns the reduction with Generic set.
func (r reduction) InGeneric() reduction {
	r.Generic = true
	return r
}

// ShortResult returns the type of the output of the short kernel.
func (r reduction) ShortResult() string {
	return fmt.Sprintf("[%d]%s", vector.ResultBytes/r.T.Size(), r.T)
}

func allReductions(functions []function) (r reductions) {
	// Folds come first, so that a pass which one shares with a composite is padded with its identity.
	folds := filter(functions, func(f function) bool { return f.Reduction != nil && !f.Composite() })
	for _, f := range append(folds, filter(functions, function.Composite)...) {
		for _, in := range f.Instances() {
			next := reductionOf(in)
			next.Long = r.longMethod(in)
			r.All = append(r.All, next)
		}
	}
	r.Folds = filter(r.All, func(r reduction) bool { return !r.Function.Composite() })
	return r
}

// kernels returns those that become assembly.
func (r reductions) kernels() (kernels []*ir.Kernel) {
	for _, p := range r.Passes {
		kernels = append(kernels, p.Whole, p.Partial)
	}
	for _, reduction := range r.All {
		kernels = append(kernels, reduction.Short)
	}
	return kernels
}

// reductions writes the kernels of all reductions, and the generated part of package reduce.
func (g *generator) reductions(functions []function) {
	r := allReductions(functions)
	g.vectorAssembly("fold", r.kernels())
	g.source("internal/kernels/portable/fold_gen.go", "fold_portable", r)
	g.source("internal/kernels/reduce/functions_gen.go", "reduce", r)
	for _, r.Arch = range arches {
		g.source("dispatch/fold_"+r.Arch.Name+".go", "fold_dispatch", r)
		if r.Arch.Levels != nil {
			g.source("asm/fold_"+r.Arch.Name+".go", "fold_asm", r)
		}
	}
}

// reductionOf returns a reduction with all but its long method.
func reductionOf(in *defs.Instance) reduction {
	short := shortKernel(in)
	most, from := cost.MostUnrolledOperations(short), 0
	for from <= 2*ir.FoldColumns && len(unrolled(in, from).Live()) <= most {
		from++
	}
	// Without assembly, every pass ends in a fold of one line.
	longest := from - 1
	if !in.Function.Composite() {
		longest = max(longest, ir.FoldColumns)
	}
	return reduction{
		Instance: in, Name: typedName(in), Unrolled: unrolledUpTo(in, longest),
		Short: short, ShortFrom: from, ShortTo: shortLines * ir.FoldColumns,
	}
}

func unrolledUpTo(in *defs.Instance, longest int) (codes []unrolledCode) {
	for length := range longest + 1 {
		statements, results := golang.Body(unrolled(in, length))
		codes = append(codes, unrolledCode{statements, results[0]})
	}
	return codes
}

// longMethod returns the statements of reduction.Long, and adds the passes that they call.
func (r *reductions) longMethod(in *defs.Instance) string {
	w := newStepWriter(in)
	setResult := func(n *formula.Node) {
		for _, folds := range foldsFor(w.Graph, n) {
			if folds = filter(folds, func(fold *formula.Node) bool { return w.values[fold] == "" }); len(folds) > 0 {
				r.callPass(w, in, folds)
			}
		}
		w.line("result = %s", w.value(n))
	}
	setResult(usual(w.Composite, 0))
	for _, shortcut := range w.Shortcuts {
		w.line("if %s {", w.value(shortcut.Doubt))
		setResult(w.Outputs[0].Node)
		w.line("}")
	}
	return w.code.String()
}

// callPass writes the statement that computes some folds of one tier.
func (r *reductions) callPass(w *stepWriter, in *defs.Instance, folds []*formula.Node) {
	earlier := filter(w.Nodes, func(n *formula.Node) bool {
		return n.Kind == formula.Reduce && slices.ContainsFunc(folds, func(fold *formula.Node) bool { return needs(fold.Args[0], n) })
	})
	p := r.passFor(groupKernel(in, w.Composite, folds, earlier), folds, w.Padding)
	args := []string{list(in.Inputs(), "$name")}
	for _, fold := range earlier {
		args = append(args, w.values[fold])
	}
	var results []string
	for _, fold := range folds {
		w.values[fold] = variableOf(fold)
		results = append(results, w.values[fold])
	}
	w.line("%s := %s(%s)", strings.Join(results, ", "), p.Name, strings.Join(args, ", "))
}

// passFor returns the pass that has the kernel, which it adds unless there is one like it.
func (r *reductions) passFor(k *ir.Kernel, folds []*formula.Node, padding []float64) *pass {
	if i := slices.IndexFunc(r.Passes, func(p *pass) bool { return p.Whole.Key() == k.Key() }); i >= 0 {
		return r.Passes[i]
	}
	p := &pass{Name: "pass" + strings.TrimSuffix(k.Name, "Rows"), Whole: k, Partial: vector.Partial(k, padding).Renamed(k.Name + "Partial")}
	for _, fold := range folds {
		p.Folds = append(p.Folds, fold.Instance)
	}
	r.Passes = append(r.Passes, p)
	return p
}

// Padding returns the Go expression for what stands for the missing elements of an input.
func (p *pass) Padding(input ir.Param) string {
	loads := filter(p.Partial.Live(), func(n *ir.Node) bool { return n.Op == vector.OpLoadOr && p.Partial.Params[n.Param] == input })
	return fmt.Sprintf("math.Float%dfrombits(%#x)", input.Elem.Width(), loads[0].Args[0].Bits)
}

// Arrays returns the inputs that are not scalars.
func (p *pass) Arrays() []ir.Param { return p.Whole.Slices()[len(p.Folds):] }
