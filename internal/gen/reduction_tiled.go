package main

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
)

// A tiled reduction has no kernels of its own. The kernels of other functions compute
// the terms of each of its folds a tile at a time, and the fold's own kernels take those tiles.

// tiledReduction reports whether a reduction is tiled. Fusing a 16-bit one would make much code, one that
// needs its length is not a matter of lines alone, and a fused kernel cannot take a function's rare path.
func tiledReduction(in *defs.Instance) bool {
	if !in.Composite() {
		return false
	}
	steps := formula.CompositeOf(in)
	return in.T.Half() || len(steps.Ports) > len(in.Params) || steps.Weight().Costly
}

// tiledMethod returns the statements that set the result of a tiled reduction.
func tiledMethod(in *defs.Instance) string {
	w := newStepWriter(in)
	if in.Function.Reduction.IndexOf != nil {
		w.search(w.Tiers()[0][0])
		return w.code.String()
	}
	return w.reduction(func(folds []*formula.Node) {
		for _, fold := range folds {
			w.foldTiles(fold)
		}
	})
}

// foldTiles writes the statements that compute one fold.
func (w *stepWriter) foldTiles(fold *formula.Node) {
	name, terms := variableOf(fold), fold.Args[0]
	if terms.Kind == formula.Read {
		w.line("%s := %s(%s)", name, typedName(fold.Instance), w.value(terms))
	} else {
		w.scalarsFor(terms)
		w.line("var %s %s", name, fold.Elem)
		w.line("if count := len(x); 0 < count && count <= shortTerms {")
		body, tile := w.tileOf(terms)
		w.line("%s := %s", list(body.scratch, "$name"), list(body.scratch, "&new([shortTerms]$elem)[0]"))
		w.line("%s := %s", list(w.inputs, "$name"), list(w.inputs, "&$name[0]"))
		w.line("%s%s = %s(unsafe.Slice(%s, count))\n} else {", body.code.String(), name, typedName(fold.Instance), tile)
		w.line("work := borrow()\ntree := Start[%s](&work.trees[0], %s)", fold.Elem, fold.Instance.Function.Name)
		w.eachTile(terms, "tree.Add(tile)")
		w.line("%s = tree.Result()\nwork.release()\n}", name)
	}
	w.values[fold] = name
}

// search writes the statements that find the first index of a fold's result. A slice
// can be read again at any place, so this takes one pass where a formula needs two.
func (w *stepWriter) search(fold *formula.Node) {
	op, terms := fold.Instance.Function.Name, fold.Args[0]
	if terms.Kind == formula.Read {
		w.line("result = firstIndex(%s, %s)", op, w.value(terms))
		return
	}
	w.line("work, s := borrow(), newSearch[%s](%s)", fold.Elem, op)
	w.line("room := unsafe.Slice(terms[%s](work, 1), termsLength)", fold.Elem)
	w.eachTile(terms, "s.add(start, tile, room)")
	w.line("work.release()\nresult = s.index")
}

// scalarsFor writes the statements for the single values that the tiles of n need, so that they stay out of its loop.
func (w *stepWriter) scalarsFor(n *formula.Node) {
	if n.Shape == formula.PerElement {
		for _, a := range n.Args {
			w.scalarsFor(a)
		}
	} else {
		w.value(n)
	}
}

// tileOf returns a new writer that has the statements for a tile of some terms, and the pointer to that.
func (w *stepWriter) tileOf(terms *formula.Node) (body *stepWriter, tile string) {
	body = &stepWriter{Composite: w.Composite, inputs: w.inputs, values: w.values, tiles: map[*formula.Node]string{}}
	return body, body.tile(terms)
}

// eachTile writes a loop over the inputs that computes a tile of some terms, and then runs a statement on it.
func (w *stepWriter) eachTile(terms *formula.Node, statement string) {
	body, tile := w.tileOf(terms)
	w.line("%s := %s", list(body.scratch, "$name"), list(body.scratch, "terms[$elem](work, $i)"))
	w.line("for start := 0; start < len(x); start += termsLength {")
	w.line("%s, count := %s, min(termsLength, len(x)-start)", list(w.inputs, "$name"), list(w.inputs, "&$name[start]"))
	w.line("%stile := unsafe.Slice(%s, count)\n%s\n}", body.code.String(), tile, statement)
}
