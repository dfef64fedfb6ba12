package ir

// Rare returns Select(m, unusual, usual), and says that m is seldom true:
// work that only the unusual value needs is skipped unless some lane wants it.
func Rare[U Real](m Mask, unusual U, usual Float) Float {
	return RareAll(m, []Float{{floats(unusual, usual)[0]}}, []Float{usual})[0]
}

// Mend is [Rare] for a value that equals usual wherever m is false, and so needs no selection.
func Mend(m Mask, mended, usual Float) Float {
	return Float{m.Graph.Add(Attrs{Op: OpRare}, m.Node, mended.Node, usual.Node).Results[0]}
}

// RareInt is [Rare] for integers.
func RareInt(m Mask, unusual, usual Int) Int {
	return Bits(Rare(m, FromBits(unusual), FromBits(usual)))
}

// RareAll is [Rare] for several values that share their work.
// Integers pass through it as [FromBits] of themselves.
func RareAll(m Mask, unusual, usual []Float) []Float {
	args := []*Node{m.Node}
	for i := range usual {
		if taken := unusual[i].Node; changesOnlyWithin(taken, usual[i].Node, m.Node) {
			args = append(args, taken)
		} else {
			args = append(args, m.Choose(taken, usual[i].Node))
		}
	}
	for _, skipped := range usual {
		args = append(args, skipped.Node)
	}
	results := make([]Float, len(usual))
	for i, result := range m.Graph.Add(Attrs{Op: OpRare}, args...).Results {
		results[i] = Float{result}
	}
	return results
}

// changesOnlyWithin reports whether value is a rare change to usual, under a condition that implies m.
// Such a value needs no selection by m.
func changesOnlyWithin(value, usual, m *Node) bool {
	if value.Op != OpResult || value.Args[0].Op != OpRare {
		return false
	}
	cond, _, skipped := value.Args[0].Branch()
	return skipped[value.Index] == usual && implies(cond, m)
}

// implies reports whether a is b, or a conjunction with b as one of its terms.
func implies(a, b *Node) bool {
	switch {
	case a == b:
		return true
	case a.Op == OpAnd:
		return implies(a.Args[0], b) || implies(a.Args[1], b)
	}
	return a.Op == OpAndNot && implies(a.Args[0], b)
}

// Branch takes an OpRare apart. Its results are the values taken if cond is true in any lane of
// a vector, and otherwise the values skipped. In a lane where cond is false, the two are equal.
func (n *Node) Branch() (cond *Node, taken, skipped []*Node) {
	count := len(n.Args) / 2
	return n.Args[0], n.Args[1 : 1+count], n.Args[1+count:]
}
