package defs

import (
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

var (
	// narrowChecked rounds to nearest, and says where that may not be how the true value rounds.
	narrowChecked *Function
	tieBreakers   = map[float64]*Function{}
)

func init() {
	narrowChecked = define(Function{
		Name: "NarrowChecked", Family: InternalFamily, T: halfTypes,
		Body: func(c *Call) {
			y := Float{Node: c.Input("y", Float32)}
			c.SetFloat("dst", y)
			c.SetBool("doubt", nearTie(y, c.T))
		},
	})
	for name, by := range map[string]float64{"Shrink": tiesInward, "Grow": tiesOutward} {
		tieBreakers[by] = define(Function{
			Name: name, Family: InternalFamily, T: &Types{Elems: []Elem{Float64}},
			Body: unary(func(x Float) Float { return Canonical(Mul(x, 1+by)) }),
		})
	}
}

// nearTie reports whether y is within the error of a float32 kernel from halfway between two values of type e.
func nearTie(y Float, e Elem) Mask {
	const reach = 3 // last places: an error of 2, and 1 for the sum below
	f := e.Format()
	if a := Abs(y); e == Float16 {
		// This gives a subnormal the exponent at which it has the same last place.
		y = Select(Less(a, f.MinNormal()), Add(a, f.MinNormal()), a)
	}
	tie := 1 << (W32.FractionBits() - f.FractionBits - 1)
	return ILess(And(IAdd(Bits(y), tie+reach), 2*tie-1), 2*reach+1)
}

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
	narrow := func(y *Node) Int {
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
				c.SetEncoding(p.Name, narrow(y.Node))
			case checked:
				c.SetEncoding(p.Name, RareInt(nearTie(y, c.T), narrow(exact.Apply(inputs...)[i]), Encode(y, c.T, mode)))
			default:
				c.SetEncoding(p.Name, Encode(y, c.T, mode))
			}
		}
	})

	// Only a function of a few operations earns CPU kernels of its own.
	const few = 24
	if len(inner.Live()) > few || checked || in.Mode != f.Rounds {
		f.planWidened(in, inner, map[bool]*Instance{true: exact}[checked], mode)
	}
}

// planWidened makes the plan that widens, runs inner, and narrows. If exact is set, it redoes what is in doubt.
func (f *Function) planWidened(in, inner, exact *Instance, mode num.Rounding) {
	checked := exact != nil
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
			in.Plan.add(conversion(inner.T, in.T, num.ToNearestEven), wide, p.Name)
		case checked:
			doubted = append(doubted, in.Plan.scratch(Bool))
			after = append(after, Stage{narrowChecked.Instance(Variant{T: in.T}), []string{p.Name, doubted[len(doubted)-1], wide}})
		default:
			after = append(after, Stage{conversion(in.T, inner.T, mode), []string{p.Name, wide}})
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
