package random

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
)

// A Matrix is the size of a run.
type Matrix struct{ Rows, Columns int }

// index returns where an array of the given shape has its value for element i.
func (m Matrix) index(s formula.Shape, i int) int {
	switch s {
	case formula.Uniform:
		return 0
	case formula.PerRow:
		return i / m.Columns
	case formula.PerColumn:
		return i % m.Columns
	}
	return i
}

// A Trial is a formula's inputs for one size, and the outputs that separate calls give.
type Trial struct {
	*Formula
	Matrix
	// Allocate makes the arrays of [Trial.Arguments]. At first it is [suite.NewSlice].
	Allocate func(e ir.Elem, n int) suite.Slice
	data     []suite.Slice // by port
}

// specials are the values that most functions treat apart.
var specials = []float64{0, ir.NegZero, ir.Inf, -ir.Inf, ir.NaN, -ir.NaN, 1, -1, 2, 0.5, 1e30}

// moderate draws an input. For some seeds it may be special: often, unless a reduction could spread a NaN over its row.
func (f *Formula) moderate(r *rand.Rand, e ir.Elem) uint64 {
	oneIn := 5
	if f.reduces {
		oneIn = 200
	}
	switch {
	case e == ir.Bool:
		return r.Uint64N(2)
	case (f.seed%4 == 3 || !f.reduces && f.seed%2 == 1) && r.IntN(oneIn) == 0:
		return suite.Encode(e, specials[r.IntN(len(specials))])
	case e.Kind() == ir.KindInt:
		return suite.Encode(e, r.Float64()*20-8)
	}
	return suite.Encode(e, r.Float64()*3-0.9)
}

// computed has some values as separate calls give them.
type computed map[*value]suite.Slice

func (c computed) of(v *value, m Matrix) suite.Slice {
	if _, known := c[v]; !known {
		var args []suite.Slice
		for _, a := range v.args {
			args = append(args, c.of(a, m))
		}
		if v.loop != nil {
			for i, last := range v.loop.unfused(m, args) {
				c[v.loop.results[i]] = last
			}
			return c[v]
		}
		c[v] = suite.NewSlice(v.elem, m.Rows*m.Columns)
		v.unfused(m, c[v], args)
	}
	return c[v]
}

// Trial draws inputs, which depend on the seed and the size.
func (f *Formula) Trial(m Matrix) *Trial {
	t, n := &Trial{Formula: f, Matrix: m, Allocate: suite.NewSlice}, m.Rows*m.Columns
	r := suite.Seeded(f.seed<<32 + uint64(n))
	known := computed{}
	for _, p := range f.ports {
		s := suite.NewSlice(p.Elem, m.index(p.Shape, n-1)+1)
		if p.Shape == formula.Table {
			s = suite.NewSlice(p.Elem, p.length)
		}
		if t.data = append(t.data, s); p.Output {
			all := known.of(p.value, m)
			for i := range n {
				s.CopyElement(m.index(p.Shape, i), all, i)
			}
			continue
		}
		for i := range s.NumParts() {
			if p.draw != nil {
				s.Set(i, p.draw(r, i))
			} else {
				s.Set(i, f.moderate(r, p.Elem))
			}
		}
		if p.Shape == formula.Table {
			known[p.value] = s
			continue
		}
		all := suite.NewSlice(p.Elem, n)
		for i := range n {
			all.CopyElement(i, s, m.index(p.Shape, i))
		}
		known[p.value] = all
	}
	return t
}

// Arguments returns fresh ones, and a function that reports a wrong output or a changed input among them.
// In place, every output that can be is one of the inputs.
func (t *Trial) Arguments(inPlace bool) (args []expr.Arg, check func() error) {
	return t.ArgumentsBy(inPlace, func(name string, s suite.Slice) formula.Arg { return s.Arg(name, false) })
}

// ArgumentsBy is [Trial.Arguments] with a function that gives each array, and may move it first.
func (t *Trial) ArgumentsBy(inPlace bool, give func(name string, s suite.Slice) formula.Arg) (args []expr.Arg, check func() error) {
	given, strides, taken := make([]suite.Slice, len(t.ports)), make([]int, len(t.ports)), map[string]bool{}
	for i, p := range t.ports {
		twin := slices.IndexFunc(t.ports[:i], func(q port) bool { return !q.Output && !taken[q.Name] && q.Elem == p.Elem && q.Shape == p.Shape })
		if p.Output && inPlace && twin >= 0 && p.Shape != formula.Uniform {
			given[i], strides[i], taken[t.ports[twin].Name] = given[twin], strides[twin], true
		} else {
			if t.strided && p.Shape == formula.PerElement && i%4 > 0 {
				strides[i] = t.Columns + i%4*i%7
			}
			initial := t.data[i]
			if p.Output {
				initial = suite.NewSlice(p.Elem, initial.Len())
			}
			initial = t.withStride(initial, strides[i])
			given[i] = t.Allocate(p.Elem, initial.Len())
			copy(given[i].Bytes, initial.Bytes)
		}

		var arg formula.Arg
		switch {
		case !p.IsArray():
			arg = given[i].Arg(p.Name, true)
		case strides[i] != 0:
			arg = give(p.Name, given[i]).WithStride(strides[i])
		default:
			arg = give(p.Name, given[i])
		}
		args = append(args, operand.Cast[expr.Arg](arg))
	}
	return append(args, expr.RowLength(t.Columns)), func() error {
		for i, p := range t.ports {
			wanted := t.withStride(t.data[i], strides[i])
			if taken[p.Name] || bytes.Equal(given[i].Bytes, wanted.Bytes) {
				continue
			}
			for j := range given[i].Len() {
				if got, want := given[i].Cut(j, j+1).Bytes, wanted.Cut(j, j+1).Bytes; !bytes.Equal(got, want) {
					return fmt.Errorf("seed %d, %v, stride %d, in place %v: %s[%d] has the bytes %x, want %x", t.seed, t.Matrix, strides[i], inPlace, p.Name, j, got, want)
				}
			}
		}
		return nil
	}
}

// withStride returns the rows of s so far apart, with bytes between them that no run may change.
func (t *Trial) withStride(s suite.Slice, stride int) suite.Slice {
	if stride == 0 {
		return s
	}
	apart := suite.Slice{Elem: s.Elem, Bytes: bytes.Repeat([]byte{1}, ((t.Rows-1)*stride+t.Columns)*s.Elem.Size())}
	for row := range t.Rows {
		copy(apart.Bytes[row*stride*s.Elem.Size():], s.Cut(row*t.Columns, (row+1)*t.Columns).Bytes)
	}
	return apart
}
