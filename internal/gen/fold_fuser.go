package main

import (
	"slices"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// A fuser inlines the steps of a reduction in one kernel, for a fixed set of elements.
type fuser struct {
	*formula.Composite
	first []*ir.Node                 // by port: the load of the first element
	known map[*formula.Node]*ir.Node // values that are the same for all elements
}

// newFuser declares the reduction's inputs as those of the kernel.
func newFuser(c *ir.Call, steps *formula.Composite) *fuser {
	f := &fuser{Composite: steps, known: map[*formula.Node]*ir.Node{}}
	for _, p := range steps.Ports {
		if !p.Output {
			f.first = append(f.first, c.Input(p.Name, p.Elem))
		}
	}
	return f
}

// value returns n for the element at an offset. The folds that n needs must be known.
func (f *fuser) value(n *formula.Node, offset int) *ir.Node {
	switch {
	case f.known[n] != nil:
		return f.known[n]
	case n.Kind == formula.Read:
		load := f.first[n.Port].Attrs
		load.Offset = offset
		return f.first[0].Graph.Add(load)
	}
	call := callOf(n)
	var args []*ir.Node
	for _, a := range call.Args {
		args = append(args, f.value(a, offset))
	}
	return call.Instance.Apply(args...)[slices.Index(f.Results(call), n)]
}

// finish makes the last step the kernel's output. It takes any shortcut, and gives a NaN where that is in doubt.
func (f *fuser) finish(c *ir.Call) {
	n := usual(f.Composite, 0)
	result := ir.Float{Node: f.value(n, 0)}
	if n.Kind == formula.Reduce {
		result = ir.Canonical(result)
	}
	for _, shortcut := range f.Shortcuts {
		result = ir.Select(ir.IEqual(ir.Int{Node: f.value(shortcut.Doubt, 0)}, 0), result, ir.NaN)
	}
	c.SetFloat("dst", result)
}

// combine returns each of the folds over some leaves, where leaf(i) has a term for each fold.
func combine(folds []*formula.Node, leaves int, leaf func(i int) []*ir.Node) []*ir.Node {
	terms, results := make([][]*ir.Node, len(folds)), make([]*ir.Node, len(folds))
	for i := range leaves {
		for j, term := range leaf(i) {
			terms[j] = append(terms[j], term)
			// A graph keeps one copy of an operation, at its first place, and drops what no result needs.
			// So combining at every leaf makes each subtree as soon as it is complete, which saves registers.
			results[j] = folds[j].Instance.Reducer.Combine(terms[j]...)
		}
	}
	return results
}

// strided returns the folds of count elements, which start at an offset and lie a stride apart.
func (f *fuser) strided(folds []*formula.Node, offset, stride, count int) []*ir.Node {
	return combine(folds, count, func(i int) (terms []*ir.Node) {
		for _, fold := range folds {
			terms = append(terms, f.value(fold.Args[0], offset+i*stride))
		}
		return terms
	})
}

// inOrder returns the folds of a whole input of the given length: down each column, and then across.
func (f *fuser) inOrder(folds []*formula.Node, length int) (results []*ir.Node) {
	ordered := func(fold *formula.Node) bool { return fold.Instance.Function.Reduction.AnyOrder == nil }
	switch {
	case length == 0:
		for _, fold := range folds {
			empty := fold.Elem.Width().Bits(fold.Instance.Function.Reduction.Empty)
			results = append(results, f.first[0].Graph.Const(fold.Elem.Lane(), empty))
		}
		return results
	case !slices.ContainsFunc(folds, ordered):
		return f.strided(folds, 0, 1, length)
	}
	return combine(folds, min(length, ir.FoldColumns), func(column int) []*ir.Node {
		return f.strided(folds, column, ir.FoldColumns, (length-column+ir.FoldColumns-1)/ir.FoldColumns)
	})
}

// acrossLanes returns the folds of some lines, in a kernel whose lanes are the columns.
func (f *fuser) acrossLanes(folds []*formula.Node, lines int) []*ir.Node {
	results := f.strided(folds, 0, ir.FoldColumns, lines)
	for i, fold := range folds {
		r := fold.Instance.Function.Reduction
		if r.AnyOrder == nil {
			pair := func(a, b *ir.Node) *ir.Node { return fold.Instance.Reducer.Combine(a, b) }
			results[i] = vector.Across(results[i], pair, false)
			continue
		}
		// Joining the lines and the columns in one go prepares each value only once.
		join := func(operation func(a, b ir.Int) ir.Int, values []ir.Int) ir.Int {
			line := values[0]
			for _, v := range values[1:] {
				line = operation(line, v)
			}
			pair := func(a, b *ir.Node) *ir.Node { return operation(ir.Int{Node: a}, ir.Int{Node: b}).Node }
			return ir.Int{Node: vector.Across(line.Node, pair, true)}
		}
		terms := make([]ir.Float, lines)
		for line := range terms {
			terms[line].Node = f.value(fold.Args[0], line*ir.FoldColumns)
		}
		results[i] = r.AnyOrder(join, terms).Node
	}
	return results
}
