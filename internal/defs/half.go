package defs

import (
	"fmt"

	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// A 16-bit function widens its inputs, runs the float32 kernel, and narrows the results.
// That rounds twice, which is harmless for arithmetic and in any directed mode. A function
// of one argument is done again in float64 where the float32 result is too near a tie to tell.

// The values of Function.TieBreak: far less than any 16-bit type can see, but more than a float64's error.
const (
	tiesInward  = -0x1p-48
	tiesOutward = 0x1p-48
)

// The steps of plans. Unlike Convert they take no care of NaN, which the kernel between them does.
var (
	widen, narrow *Function
	// narrowChecked[reach] rounds to nearest, and says where it is within that reach of a tie.
	narrowChecked [2]*Function
	tieBreakers   = map[float64]*Function{}
)

func init() {
	widen = define(Function{
		Name: "Widen", Family: InternalFamily, T: halfTypes,
		Body: func(c *Call) { c.Output("dst", Float32, c.Float("x").Node) },
	})
	narrow = define(Function{
		Name: "Narrow", Family: InternalFamily, T: halfTypes, takesMode: true,
		Body: func(c *Call) { c.SetFloat("dst", Float{Node: c.Input("y", Float32)}) },
	})
	for reach := range narrowChecked {
		narrowChecked[reach] = define(Function{
			Name: fmt.Sprint("NarrowChecked", reach), Family: InternalFamily, T: halfTypes,
			Body: func(c *Call) {
				rounded, doubt := narrowUnlessTie(Float{Node: c.Input("y", Float32)}, c.T, reach)
				c.SetEncoding("dst", rounded)
				c.SetBool("doubt", doubt)
			},
		})
	}
	for name, by := range map[string]float64{"Shrink": tiesInward, "Grow": tiesOutward} {
		tieBreakers[by] = define(Function{
			Name: name, Family: InternalFamily, T: &Types{Elems: []Elem{Float64}},
			Body: unary(func(x Float) Float { return Canonical(Mul(x, 1+by)) }),
		})
	}
}

// narrowUnlessTie rounds y to type e, except where it is within reach last places of halfway between two values.
// A kernel whose error is under reach+1 ULP leaves no doubt elsewhere.
func narrowUnlessTie(y Float, e Elem, reach int) (rounded Int, doubt Mask) {
	f, normal := e.Format(), y
	if a := Abs(y); e == Float16 {
		// This gives a subnormal the exponent at which it has the same last place.
		normal = Select(Less(a, f.MinNormal()), Add(a, f.MinNormal()), a)
	}
	unit := 1 << (W32.FractionBits() - f.FractionBits)
	raised := IAdd(Bits(normal), unit/2+reach)
	doubt = AnyBits(raised, unit-1-3*reach).Not()
	if e == BFloat16 {
		return Shr(raised, 16), doubt
	}
	return Encode(y, e, num.ToNearestEven), doubt
}

func (f *Function) reach() int { return int(f.MaxULP) - 1 }

// halfBound returns the error bound of a 16-bit type.
func (f *Function) halfBound(arguments int) float64 {
	switch {
	case f.Family == FastFamily:
		return 1
	case f.MaxULP <= 0.5 || arguments == 1:
		return min(f.MaxULP, 0.5)
	}
	return 0.501
}

// widened makes in, a 16-bit instance, from the wider ones before it.
func (f *Function) widened(in *Instance, name string, earlier []*Instance) {
	at := func(t Elem) *Instance { return find(earlier, Variant{T: t, I: in.I, Mode: in.Mode}) }
	inner, exact := at(Float32), at(Float64)
	in.MaxULP = f.halfBound(len(inner.Inputs()))
	checked := in.MaxULP == 0.5 && f.MaxULP > 0.5
	if f.ErrorScale != "" || f.TieBreak != 0 {
		// Near its zeros such a function has no relative bound in float32.
		inner, checked = exact, false
	}
	mode := in.Mode
	if f.MaxULP == 0 && !f.Rounded() && mode == num.ToNearestEven {
		mode = num.ToZero // the cheapest, and nothing is lost
	}
	fromFloat64 := func(y *Node) Int {
		x := Float{Node: y}
		if f.TieBreak != 0 {
			x = Mul(x, 1+f.TieBreak)
		}
		return Int{Node: convert(x.Node, Float64, in.T, mode)}
	}

	in.Kernel = Trace(name, in.Variant, func(c *Call) {
		var inputs []*Node
		for _, p := range inner.Inputs() {
			if p.Decl == string(TypeT) {
				inputs = append(inputs, c.Float(p.Name).Node)
			} else {
				inputs = append(inputs, c.Int(p.Name, Elem(p.Decl)).Node)
			}
		}
		results := inner.Apply(inputs...)
		for i, p := range inner.Outputs() {
			switch y := (Float{Node: results[i]}); {
			case p.Decl != string(TypeT):
				c.SetInt(p.Name, p.Elem, Int{Node: results[i]})
			case inner == exact:
				c.SetEncoding(p.Name, fromFloat64(y.Node))
			case checked:
				rounded, doubt := narrowUnlessTie(y, c.T, f.reach())
				c.SetEncoding(p.Name, RareInt(doubt, fromFloat64(exact.Apply(inputs...)[i]), rounded))
			default:
				c.SetEncoding(p.Name, Encode(y, c.T, mode))
			}
		}
	})

	// Only a function of a few operations earns CPU kernels of its own.
	const few, fewWithRarePaths = 18, 36
	if len(inner.Ordinary().Live()) > few || len(inner.Live()) > fewWithRarePaths || checked || in.Mode != f.Rounds {
		f.planWidened(in, inner, map[bool]*Instance{true: exact}[checked], mode)
	}
}

// planWidened makes the plan that widens, runs inner, and narrows. If exact is set, it redoes what is in doubt.
func (f *Function) planWidened(in, inner, exact *Instance, mode num.Rounding) {
	checked := exact != nil
	widening, narrowing := widen.Instance(Variant{T: in.T}), narrow.Instance(Variant{T: in.T, Mode: mode})
	if inner.T == Float64 {
		widening, narrowing = conversion(Float64, in.T, num.ToNearestEven), conversion(in.T, Float64, mode)
	}
	in.Plan = &Plan{}
	var args, doubted []string
	var after []Stage
	for _, p := range inner.Params {
		if args = append(args, p.Name); p.Decl != string(TypeT) {
			continue
		}
		wide := in.Plan.scratch(inner.T)
		args[len(args)-1] = wide
		switch {
		case !p.Output:
			in.Plan.add(widening, wide, p.Name)
		case checked:
			doubted = append(doubted, in.Plan.scratch(Bool))
			after = append(after, Stage{narrowChecked[f.reach()].Instance(Variant{T: in.T}), []string{p.Name, doubted[len(doubted)-1], wide}})
		default:
			after = append(after, Stage{narrowing, []string{p.Name, wide}})
		}
	}
	in.Plan.add(inner, args...)
	if f.TieBreak != 0 {
		in.Plan.add(tieBreakers[f.TieBreak].Instances()[0], args[0], args[0])
	}
	in.Plan.Stages = append(in.Plan.Stages, after...)
	if checked {
		in.Plan.Redo = &Redo{doubted, Stage{exact, args}, conversion(in.T, Float64, num.ToNearestEven)}
	}
}
