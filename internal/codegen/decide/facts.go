package decide

import (
	"maps"
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// facts are the known outcomes of masks.
type facts map[*ir.Node]bool

// with returns the facts with one more, and with what that says of the mask's operands.
func (f facts) with(mask *ir.Node, outcome bool) facts {
	more := maps.Clone(f)
	more.add(mask, outcome)
	return more
}

func (f facts) add(m *ir.Node, outcome bool) {
	f[m] = outcome
	switch {
	case m.Op == ir.OpNot:
		f.add(m.Args[0], !outcome)
	case m.Op == ir.OpResize:
		f.add(m.Args[0], outcome)
	case m.Op == ir.OpAnd && outcome, m.Op == ir.OpOr && !outcome:
		f.add(m.Args[0], outcome)
		f.add(m.Args[1], outcome)
	case m.Op == ir.OpAndNot && outcome:
		f.add(m.Args[0], true)
		f.add(m.Args[1], false)
	}
}

// isClamp reports whether n limits a float by a constant.
func isClamp(n *ir.Node) bool {
	return (n.Op == ir.OpMin || n.Op == ir.OpMax) && slices.ContainsFunc(n.Args, isConstant)
}

func isConstant(n *ir.Node) bool { return n.Op == ir.OpConst }

// choiceOf returns the mask under which a minimum or maximum is its first operand.
func choiceOf(extreme *ir.Node) *ir.Node { return ir.Expand(extreme).Args[0] }

// simplify returns the roots without the choices that the facts settle. It adds the outcomes that it finds on the way.
func (f facts) simplify(roots []*ir.Node) []*ir.Node {
	return simplifier{f, map[*ir.Node]*ir.Node{}}.all(roots)
}

type simplifier struct {
	facts
	done map[*ir.Node]*ir.Node
}

func (s simplifier) all(nodes []*ir.Node) []*ir.Node {
	simpler := make([]*ir.Node, len(nodes))
	for i, n := range nodes {
		if s.done[n] == nil {
			s.done[n] = s.node(n)
		}
		simpler[i] = s.done[n]
	}
	return simpler
}

func (s simplifier) node(n *ir.Node) *ir.Node {
	if _, known := s.facts[n]; known || len(n.Args) == 0 {
		return n
	}
	args := s.all(n.Args)
	if n.Op == ir.OpResult {
		return s.result(args[0], n.Index)
	}
	if !slices.Equal(args, n.Args) {
		n = n.Graph.Add(n.Attrs, args...)
	}
	switch {
	case n.Kind == ir.KindMask:
		return s.mask(n)
	case n.Op == ir.OpSelect:
		return s.choose(n, n.Args[0], n.Args[1], n.Args[2])
	case isClamp(n):
		return s.choose(n, choiceOf(n), n.Args[0], n.Args[1])
	}
	return n
}

// result returns one of a rare path or a loop.
func (s simplifier) result(of *ir.Node, index int) *ir.Node {
	if of.Op != ir.OpRare {
		return of.Results[index]
	}
	cond, taken, skipped := of.Branch()
	return s.choose(of.Results[index], cond, taken[index], skipped[index])
}

// choose returns a if cond holds, b if it fails, and n, which does the choosing, if that is not known.
func (s simplifier) choose(n, cond, a, b *ir.Node) *ir.Node {
	switch outcome, known := s.facts[cond]; {
	case known && outcome, a == b:
		return a
	case known:
		return b
	}
	return n
}

// mask notes the outcome of m if that follows from its operands, and drops an operand that makes no difference.
func (s simplifier) mask(m *ir.Node) *ir.Node {
	if _, known := s.facts[m]; known {
		return m
	}
	var open []*ir.Node
	// given returns the outcome if the operands that are open have the given bits.
	given := func(guess uint64) bool {
		bits := make([]uint64, len(m.Args))
		open = nil
		for i, a := range m.Args {
			switch outcome, known := s.facts[a]; {
			case isConstant(a):
				bits[i] = a.Bits
			case !known:
				bits[i], open = guess, append(open, a)
			case outcome:
				bits[i] = 1
			}
		}
		return m.Eval(bits...) != 0
	}
	ifFalse, ifTrue := given(0), given(1)
	onePartIsOpen := len(open) == 1 && len(m.Args) == 2 && open[0].Kind == ir.KindMask
	switch {
	case len(open) == 0, onePartIsOpen && ifFalse == ifTrue:
		s.facts[m] = ifTrue
	case onePartIsOpen && ifTrue:
		return open[0]
	case onePartIsOpen:
		return ir.Mask{Node: open[0]}.Not().Node
	}
	return m
}
