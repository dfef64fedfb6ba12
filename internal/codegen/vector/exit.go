package vector

import "github.com/devmath-go/devmath/internal/ir"

// anyOf returns a mask with a true lane exactly if one of masks has one.
func anyOf(masks []*ir.Node) *ir.Node { return tree(OpEither, masks) }

// tree combines the nodes in pairs, and those in pairs, which makes the shortest chain.
func tree(op ir.Op, nodes []*ir.Node) *ir.Node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	half := len(nodes) / 2
	return ir.Build(op, nodes[0].Kind, tree(op, nodes[:half]), tree(op, nodes[half:]))
}

// mergeTests returns fewer masks, of which one has a true lane exactly if one of masks has.
// Values that are tested against one limit are tested by their maximum, and tests for NaN take two values each.
func mergeTests(masks []*ir.Node) []*ir.Node {
	var merged, limits []*ir.Node
	seen, testedAgainst := map[*ir.Node]bool{}, map[*ir.Node][]*ir.Node{}
	unpaired := map[ir.Width]int{} // the position in merged of a test for NaN that has one value
	for _, m := range masks {
		if seen[m] {
			continue
		}
		seen[m] = true
		isNaN := m.Op == ir.OpUnordered && m.Args[0] == m.Args[1]
		switch partner, waiting := unpaired[m.Width]; {
		case isLimitTest(m):
			value, limit := m.Args[0].Args[0], m.Args[0].Args[1]
			if testedAgainst[limit] == nil {
				limits = append(limits, limit)
			}
			testedAgainst[limit] = append(testedAgainst[limit], value)
		case isNaN && waiting:
			merged[partner] = ir.Build(ir.OpUnordered, ir.KindMask, merged[partner].Args[0], m.Args[0])
			delete(unpaired, m.Width)
		case isNaN:
			unpaired[m.Width], merged = len(merged), append(merged, m)
		default:
			merged = append(merged, m)
		}
	}
	for _, limit := range limits {
		largest := ir.Int{Node: tree(OpMaxWords, testedAgainst[limit])}
		merged = append(merged, ir.ULess(largest, ir.Int{Node: limit}).Not().Node)
	}
	return merged
}

// isLimitTest reports whether m is "value ≥ constant", decided by the top 32 bits alone.
func isLimitTest(m *ir.Node) bool {
	if m.Op != ir.OpNot || m.Args[0].Op != ir.OpULess {
		return false
	}
	value, limit := m.Args[0].Args[0], m.Args[0].Args[1]
	return value.Op != ir.OpConst && limit.Op == ir.OpConst && (limit.Width == ir.W32 || uint32(limit.Bits) == 0)
}
