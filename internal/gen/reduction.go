package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/golang"
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/gen/assembly"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A reduction is written from its graph, in one of three ways.
//
//   - A fused one has straight-line Go for each of the shortest lengths, one vector
//     kernel for inputs of a few lines, and for longer ones a pass for each tier of folds.
//   - A fold of integers, for which no order matters, has a loop in Go for short inputs, and a pass.
//   - A tiled one calls the kernels of others: see reduction_tiled.go.

// reductions is the data of the templates for all reductions.
type reductions struct {
	Arch   assembly.Arch
	All    []reduction
	Folds  []reduction // those that are nothing but a fold
	Passes []*pass
}

// Fused returns the reductions that have unrolled code and a short kernel.
func (r reductions) Fused() []reduction { return filter(r.All, reduction.IsFused) }

// A reduction is an instance, with its code.
type reduction struct {
	*defs.Instance
	Name    string
	Long    string // the statements that set result by passes or tiles
	ShortTo int    // the greatest length that needs neither
	Generic bool   // whether the template is in a function with a type parameter T

	// Of a fused reduction:
	Unrolled  []unrolledCode // by length
	Short     *ir.Kernel     // for lengths from ShortFrom on
	ShortFrom int

	// Pair combines the variables result and v, in a fold of integers.
	Pair *unrolledCode
}

// unrolledCode is the Go for one length.
type unrolledCode struct{ Statements, Result string }

// A pass goes once through the inputs, and gives the results of some folds.
type pass struct {
	Name           string
	Whole, Partial *ir.Kernel // see package vector; for integers Partial is nil, and Go pads the last group
	Folds          []*defs.Instance
}

// typedName is the name of a reduction for one type.
func typedName(in *defs.Instance) string { return in.Function.Name + in.T.Tag() }

// IsFused reports whether the reduction has unrolled code and a short kernel.
func (r reduction) IsFused() bool { return r.Short != nil }

// Result returns the Go type of the result.
func (r reduction) Result() string {
	if r.Function.Reduction.IndexOf != nil {
		return "int"
	}
	return string(r.T)
}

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
	var instances []*defs.Instance
	for _, f := range filter(functions, func(f function) bool { return f.Reduction != nil }) {
		instances = append(instances, f.Instances()...)
	}
	// Folds come first, so that a pass which one shares with a composite is padded with its identity.
	isFold := func(in *defs.Instance) bool { return !in.Composite() }
	for _, in := range append(filter(instances, isFold), filter(instances, (*defs.Instance).Composite)...) {
		next := reductionOf(in)
		if tiledReduction(in) {
			next.Long = tiledMethod(in)
		} else {
			next.Long = r.longMethod(in)
		}
		r.All = append(r.All, next)
	}
	r.Folds = filter(r.All, func(r reduction) bool { return isFold(r.Instance) })
	return r
}

// kernels returns those that become assembly.
func (r reductions) kernels() (kernels []*ir.Kernel) {
	for _, p := range r.Passes {
		if kernels = append(kernels, p.Whole); p.Partial != nil {
			kernels = append(kernels, p.Partial)
		}
	}
	for _, reduction := range r.Fused() {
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
	for _, r.Arch = range assembly.Arches {
		g.source("dispatch/fold_"+r.Arch.Name+".go", "fold_dispatch", r)
		if r.Arch.Levels != nil {
			g.source("asm/fold_"+r.Arch.Name+".go", "fold_asm", r)
		}
	}
}

// reductionOf returns a reduction with all but its long method.
func reductionOf(in *defs.Instance) reduction {
	r := reduction{Instance: in, Name: typedName(in), ShortTo: shortLines * ir.FoldColumns}
	if tiledReduction(in) {
		return r
	}
	if in.T.Kind() == ir.KindInt {
		statements, results := golang.Body(pairKernel(in))
		r.Pair = &unrolledCode{statements, results[0]}
		return r
	}
	short := shortKernel(in)
	most, from := cost.MostUnrolledOperations(short), 0
	for from <= 2*ir.FoldColumns && len(unrolled(in, from).Live()) <= most {
		from++
	}
	// Without assembly, every pass ends in a fold of one line.
	longest := from - 1
	if !in.Composite() {
		longest = max(longest, ir.FoldColumns)
	}
	r.Unrolled, r.Short, r.ShortFrom = unrolledUpTo(in, longest), short, from
	return r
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
	return w.reduction(func(folds []*formula.Node) { r.callPass(w, in, folds) })
}

// reduction returns the statements that set the result. It has computeTier write those for some folds of one tier.
func (w *stepWriter) reduction(computeTier func(folds []*formula.Node)) string {
	setResult := func(n *formula.Node) {
		for _, folds := range foldsFor(w.Graph, n) {
			if folds = filter(folds, func(fold *formula.Node) bool { return w.values[fold] == "" }); len(folds) > 0 {
				computeTier(folds)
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
	p := r.passFor(groupKernel(in, w.Composite, folds, earlier), folds, in)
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
func (r *reductions) passFor(k *ir.Kernel, folds []*formula.Node, in *defs.Instance) *pass {
	if i := slices.IndexFunc(r.Passes, func(p *pass) bool { return p.Whole.Key() == k.Key() }); i >= 0 {
		return r.Passes[i]
	}
	p := &pass{Name: "pass" + strings.TrimSuffix(k.Name, "Rows"), Whole: k}
	if in.T.Kind() == ir.KindFloat {
		p.Partial = vector.Partial(k, paddingOf(in)).Renamed(k.Name + "Partial")
	}
	for _, fold := range folds {
		p.Folds = append(p.Folds, fold.Instance)
	}
	r.Passes = append(r.Passes, p)
	return p
}

// PartialFunc returns the Go function that folds a last group, which may be cut short.
func (p *pass) PartialFunc() string {
	if p.Partial == nil {
		return p.Name + "Padded"
	}
	return "dispatch." + p.Partial.Name
}

// Identity returns that of a fold of integers, as a Go constant.
func (r reduction) Identity() string {
	if r.T.Signed() {
		return fmt.Sprintf("%#x", int64(r.T.Extend(r.Reducer.Identity)))
	}
	return fmt.Sprintf("%#x", r.Reducer.Identity)
}

// Padding returns the Go expression for what stands for the missing elements of an input.
func (p *pass) Padding(input ir.Param) string {
	loads := filter(p.Partial.Live(), func(n *ir.Node) bool { return n.Op == vector.OpLoadOr && p.Partial.Params[n.Param] == input })
	return fmt.Sprintf("math.Float%dfrombits(%#x)", input.Elem.Width(), loads[0].Args[0].Bits)
}

// Arrays returns the inputs that are not scalars.
func (p *pass) Arrays() []ir.Param { return p.Whole.Slices()[len(p.Folds):] }
