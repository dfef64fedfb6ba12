package formula

import (
	"slices"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A lean is an instance's kernel in the form that is inlined.
type lean struct {
	kernel *ir.Kernel
	cost.Group
}

// leanOf flattens short rare paths, such as that which makes a NaN canonical: then unusual values cost no branch.
func leanOf(in *defs.Instance) *lean { return leanForm.Of(in) }

var leanForm = defs.Property[*lean]{Compute: func(in *defs.Instance) *lean {
	k := in.Kernel
	if in.Function != loopFunction && cost.WorthFlattening(k) {
		k = k.Flatten()
	}
	return &lean{k, cost.GroupOf(k)}
}}

// Weight returns that of all the graph's steps.
func (g *Graph) Weight() (weight cost.Group) {
	for _, n := range g.Nodes {
		switch {
		case n.Loop != nil:
			weight = weight.With(n.Loop.Weight())
		case n.Kind == Apply:
			weight = weight.With(leanOf(n.Instance).Group)
		case n.Kind == Reduce:
			weight = weight.With(cost.Fold)
		case n.Kind == Scan:
			weight = weight.With(cost.Scan)
		}
	}
	return weight
}

// Fusion says how a group becomes a kernel.
type Fusion struct {
	Name string
	// Columns is the length of a row, or zero if that is not known. Then a
	// group along rows takes one at a time, and its values for that row are scalars.
	Columns int
	// Tolerance, if not zero, gives each costly step that one of its [TolerantForms], counted from 1, or else its last.
	Tolerance int
	// SlowBlends says that a selection costs the machine more than a test and a branch.
	SlowBlends bool
}

// Kernel returns the kernel of the group, and the port for each of its parameters.
// It also gets the further ports as inputs, unless it has them already, but does nothing with them.
func (g Group) Kernel(f Fusion, further []int) (k *ir.Kernel, ports []int) {
	onRows := g.AlongRows && f.Columns > 0
	for _, o := range g.Outputs {
		ports = append(ports, o.Port)
	}
	k = ir.Trace(f.Name, ir.Variant{}, func(c *ir.Call) {
		lanes := make([]*ir.Node, len(g.Nodes))
		for _, port := range further {
			if !slices.Contains(g.Used(), port) {
				c.Load(g.param(port, onRows))
				ports = append(ports, port)
			}
		}
		for _, n := range g.readsScalarsLast(onRows) {
			var loaded []*ir.Node
			for _, p := range inWords(g.param(n.Port, onRows)) {
				loaded, ports = append(loaded, c.Load(p)), append(ports, n.Port)
			}
			lanes[n.ID] = ir.Whole(loaded)
		}
		for _, n := range g.Nodes {
			switch n.Kind {
			case Constant:
				lanes[n.ID] = c.Const(n.Elem.Lane(), n.Elem.Extend(n.Bits))
			case Apply:
				n.inline(lanes, f.inlinerFor(n))
			case Reduce, Scan:
				lanes[n.ID] = lanes[n.Args[0].ID] // the store folds or scans it
			}
		}
		for _, o := range g.Outputs {
			p := g.param(o.Port, onRows)
			p.Scan = o.Kind == Scan
			if o.Kind == Reduce {
				p.Fold = o.Instance.Reducer
			}
			c.Store(p, lanes[o.ID])
		}
	})
	if onRows {
		k.Columns = f.Columns
	}
	k = tidy(k)
	if f.SlowBlends && f.Tolerance == 0 && !onRows && !k.Has(ir.OpRare) {
		k = k.Rewrite("seldom-nan", seldomNaN)
	}
	return k, ports
}

func (g Group) readsScalarsLast(onRows bool) []*Node {
	var arrays, scalars []*Node
	for _, n := range g.Nodes {
		switch {
		case n.Kind != Read:
		case g.param(n.Port, onRows).Scalar:
			scalars = append(scalars, n)
		default:
			arrays = append(arrays, n)
		}
	}
	return append(arrays, scalars...)
}

// param returns the parameter for a port.
func (g Group) param(port int, onRows bool) ir.Param {
	p := ir.Param{Name: g.PortName(port), Elem: g.Ports[port].Elem}
	switch shape := g.Ports[port].Shape; {
	case shape == PerRow && onRows:
		p.Extent = ir.EachRow
	case shape == PerColumn && onRows:
		p.Extent = ir.EachColumn
	case shape == Uniform, shape == PerRow && g.Shape == PerElement:
		p.Scalar = true
	}
	return p
}

// inWords returns the parameters that pass p. A scalar must fit a word, so a complex one takes two.
func inWords(p ir.Param) []ir.Param {
	if !p.Scalar || p.Elem.Parts() == 1 {
		return []ir.Param{p}
	}
	return []ir.Param{
		{Name: p.Name + ".re", Elem: p.Elem.Part(), Scalar: true},
		{Name: p.Name + ".im", Elem: p.Elem.Part(), Scalar: true, Imaginary: true},
	}
}

// inlinerFor returns how a group inlines a step.
func (f Fusion) inlinerFor(step *Node) inliner {
	k := leanOf(step.Instance).kernel
	if f.Tolerance > 0 && k.Has(ir.OpRare) && step.Instance.Function != loopFunction {
		if forms := TolerantForms(step.Instance); len(forms) > 0 {
			k = forms[min(f.Tolerance, len(forms))-1]
		}
	}
	return func(args ...*ir.Node) []*ir.Node {
		// An operand that is an output too is made canonical for that alone.
		for i, a := range args {
			if a.Kind == ir.KindFloat && !seesNaNBits(step, !step.AnyNaN) {
				args[i] = ir.Uncanonical(ir.Float{Node: a}).Node
			}
		}
		return k.Apply(args...)
	}
}
