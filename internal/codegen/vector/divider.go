package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// relieveDivider moves some vectors of the square root n to the multipliers, and returns their doubts.
// Those wait for the divider unless the block has much else to do, above all on Intel's cores.
func (s *spreader) relieveDivider(n *ir.Node, t *Target) (doubts []*ir.Node) {
	const much = 16
	work := len(slices.DeleteFunc(s.kernel.Live(), func(n *ir.Node) bool {
		return !slices.Contains([]ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpFMA}, n.Op)
	}))
	// Only a block has an exit to take in doubt.
	if s.kernel.Stores[0].Op != ir.OpExit || work >= much {
		return nil
	}
	moved := len(s.vectors[n]) / 2
	if work > 0 {
		moved = min(moved, 1)
	}
	for i := range moved {
		root, doubt := t.Sqrt(ir.Float{Node: s.vectors[n.Args[0]][i]})
		s.vectors[n][i], doubts = root.Node, append(doubts, doubt.Node)
	}
	return doubts
}
