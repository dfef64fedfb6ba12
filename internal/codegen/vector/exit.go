package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// anyOf returns a mask with a true lane exactly if one of masks has one.
func anyOf(masks []*ir.Node) *ir.Node { return tree(ir.OpOr, masks) }

func tree(op ir.Op, nodes []*ir.Node) *ir.Node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	half := len(nodes) / 2
	return ir.Build(op, nodes[0].Kind, 0, tree(op, nodes[:half]), tree(op, nodes[half:]))
}

// mergeTests returns fewer masks, of which one has a true lane exactly if one of masks has.
// Values that are tested against one limit are tested by their maximum; NaN tests go in pairs.
func mergeTests(masks []*ir.Node) []*ir.Node {
	var merged, limits []*ir.Node
	tested := map[*ir.Node][]*ir.Node{}
	unpaired := map[ir.Width]int{}
	for i, m := range masks {
		switch {
		case slices.Contains(masks[:i], m):
		case isLimitTest(m):
			value, limit := m.Args[0].Args[0], m.Args[0].Args[1]
			if tested[limit] == nil {
				limits = append(limits, limit)
			}
			tested[limit] = append(tested[limit], value)
		case m.Op == ir.OpUnordered && m.Args[0] == m.Args[1]:
			if j, waiting := unpaired[m.Width]; waiting {
				merged[j] = ir.Build(ir.OpUnordered, ir.KindMask, 0, merged[j].Args[0], m.Args[0])
				delete(unpaired, m.Width)
				continue
			}
			unpaired[m.Width] = len(merged)
			fallthrough
		default:
			merged = append(merged, m)
		}
	}
	for _, limit := range limits {
		largest := ir.Int{Node: tree(OpUMaxWords, tested[limit])}
		merged = append(merged, ir.ULess(largest, ir.Int{Node: limit}).Not().Node)
	}
	return merged
}

// isLimitTest reports whether m is "value ≥ constant", decided by the top 32 bits alone.
func isLimitTest(m *ir.Node) bool {
	if m.Op != ir.OpNot || m.Args[0].Op != ir.OpULess {
		return false
	}
	limit := m.Args[0].Args[1]
	return limit.Op == ir.OpConst && (limit.Width == ir.W32 || uint32(limit.Imm) == 0)
}
