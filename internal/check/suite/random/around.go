package random

import (
	"math/rand/v2"
	"slices"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// A Source is where a function gets an operand.
type Source string

// The sources.
const (
	Elements  Source = "elements"
	Constant  Source = "constant"
	Parameter Source = "parameter"
	Rows      Source = "rows"
	Columns   Source = "columns"
)

var shapes = map[Source]formula.Shape{
	Elements: formula.PerElement, Constant: formula.Uniform, Parameter: formula.Uniform, Rows: formula.PerRow, Columns: formula.PerColumn,
}

// A Setting is the surroundings of one function in a formula.
type Setting struct {
	suite.Kernel
	Sources []Source // by operand
	// Between puts cheap steps before and after it.
	Between bool
	// Missing makes a quarter of its inputs NaN.
	Missing bool
}

func (s Setting) String() string {
	name := s.Name
	for _, source := range s.Sources {
		name += "-" + string(source)
	}
	if s.Between {
		name += "-between"
	}
	return name
}

// Settings returns those of a kernel: with each source in each operand's place, by itself and between other steps.
func Settings(k suite.Kernel) (settings []Setting) {
	plain := slices.Repeat([]Source{Elements}, len(k.Inputs()))
	add := func(sources []Source) {
		if k.IsElementwise() || slices.Contains(sources, Elements) || slices.Contains(sources, Columns) {
			settings = append(settings, Setting{Kernel: k, Sources: sources}, Setting{Kernel: k, Sources: sources, Between: true})
		}
	}
	add(plain)
	for i := range plain {
		for _, source := range []Source{Constant, Parameter, Rows, Columns} {
			add(slices.Replace(slices.Clone(plain), i, i+1, source))
		}
	}
	return settings
}

// Formula returns one whose inputs are the function's special, hard and typical cases.
func (s Setting) Formula(seed uint64) *Formula {
	return write(seed, func(w *writer) {
		cases := s.cases(w.Rand)
		args := make([]*value, len(s.Sources))
		for i, e := range operandsOf(s.Kernel) {
			args[i] = w.operand(s, i, e, cases)
		}
		results := w.apply(s.Kernel, args...)
		for i, y := range results {
			if s.Between || !varies(y) {
				results[i] = w.cheapStepOf(y)
			}
		}
		// This gives the run its size, and an output even where the function leaves none.
		if !slices.Contains(s.Sources, Elements) {
			results = append(results, w.input(ir.Float32, formula.PerElement))
		}
		for _, y := range results {
			if varies(y) {
				w.output(y)
			}
		}
	})
}

// cases has typical ones in a run, so that whole blocks take the ordinary path.
func (s Setting) cases(r *rand.Rand) []suite.Case {
	cases := slices.Concat(s.Hard(r, 600), s.Grid(400), s.Cases(suite.Typical, r, 200))
	for i, e := range suite.Parts(s.Inputs()) {
		for j := 0; s.Missing && e.Kind() == ir.KindFloat && j < len(cases); j++ {
			if r.IntN(4) == 0 {
				cases[j][i] = suite.Encode(e, ir.NaN) | r.Uint64N(2)<<(8*e.PartSize()-1) | r.Uint64N(2)
			}
		}
	}
	return cases
}

// operand returns the value for one place.
func (w *writer) operand(s Setting, place int, e ir.Elem, cases []suite.Case) *value {
	source, first := s.Sources[place], len(suite.Parts(s.Inputs()[:place]))
	// What a function does with one value for all elements depends most on whether that is special.
	single := func(r *rand.Rand, part int) uint64 {
		if r.IntN(2) == 0 {
			return suite.Encode(e, specials[r.IntN(len(specials))])
		}
		return cases[r.IntN(len(cases))][first+part]
	}
	switch {
	case e == ir.Bool && s.Between:
		return w.cheapStepTo(w.input(ir.Float32, shapes[source]), e)
	case e == ir.Bool:
		return w.input(e, shapes[source])
	case source == Constant:
		return w.drawnConstant(e, func(part int) uint64 { return single(w.Rand, part) })
	}

	from := e
	if s.Between && e.Parts() == 1 && w.IntN(3) == 0 {
		from = oneOf(w, ir.Float32, ir.Float64, ir.Float16, ir.BFloat16)
	}
	x := w.input(from, shapes[source])
	w.ports[len(w.ports)-1].draw = func(r *rand.Rand, i int) uint64 {
		part := i % e.Parts()
		bits := cases[i/e.Parts()%len(cases)][first+part]
		if source == Parameter {
			bits = single(r, part)
		} else if source != Elements {
			bits = cases[r.IntN(len(cases))][first+part]
		}
		if from != e {
			return suite.Encode(from, suite.Decode(e, bits))
		}
		return bits
	}
	switch {
	case from != e:
		return w.call("Convert", ir.Variant{T: e, I: from}, x)[0]
	case s.Between && isReal(x) && e.Size() > 1:
		// This changes no number, but a NaN keeps its sign and its payload unless the step makes it canonical.
		return w.call("Mul", x.variant(), x, w.constant(e, suite.Encode(e, 1)))[0]
	}
	return x
}

// cheapStepOf returns the result of a step that takes x, and new inputs or constants for its other operands. If there is none, it returns x.
func (w *writer) cheapStepOf(x *value) *value {
	k, ok := w.kernelThat(func(k suite.Kernel) bool { return isCheap(k) && slices.Contains(operandsOf(k), x.elem) })
	if !ok {
		return x
	}
	return w.stepWith(k, x, func(e ir.Elem) *value {
		if e != ir.Bool && varies(x) && w.IntN(3) == 0 {
			return w.anyConstant(e)
		}
		return w.input(e, formula.PerElement)
	})[0]
}

// cheapStepTo returns a value of the given type, from a step that takes x.
func (w *writer) cheapStepTo(x *value, e ir.Elem) *value {
	k, _ := w.kernelThat(func(k suite.Kernel) bool {
		return isCheap(k) && k.Params[0].Elem == e && slices.Contains(operandsOf(k), x.elem)
	})
	return w.stepWith(k, x, func(e ir.Elem) *value { return w.input(e, x.shape) })[0]
}

// isCheap reports whether a function is one of those that usually share a native kernel with a costly one.
func isCheap(k suite.Kernel) bool {
	return logical[k.Function.Name] != nil && k.Lines == 0 || slices.Contains([]string{
		"Add", "Sub", "Mul", "FMA", "Neg", "Abs", "Copysign", "Signbit", "IsNaN", "Fmax", "Fmin", "Max", "Min", "Clamp", "Convert", "IntConvert", "IntAbs", "IntMin", "IntMax", "NaN", "Ldexp",
	}, k.Function.Name)
}
