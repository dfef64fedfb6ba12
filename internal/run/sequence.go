package run

import (
	"context"
	"unsafe"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// Consecutive random numbers are a step of their own, in tiled and fused plans alike: see formula.Graph.IsSequence.
// It needs no array of positions, as it knows where its tile starts.

// addSequence adds that step for a node.
func (p *plan) addSequence(n *formula.Node, library kernel.Library, dst, seed, offset place) {
	size := n.Elem.Size()
	p.addStep(step{
		action: drawSequence, shape: formula.PerElement, sizes: []int{size},
		sequence: library.Find(n.Instance.Name).Sequence, position: n.Args[2].Port,
	}, dst, seed, offset)
	p.cost += cost.SequenceNanoseconds(size)
}

// sequence adds it to a tiled plan.
func (p *planner) sequence(n *formula.Node) {
	p.addSequence(n, p.library, p.allocate(n), p.values[n.Args[0].ID].place, p.values[n.Args[1].ID].place)
	for _, a := range n.Args {
		p.use(a)
	}
}

// addLoneSequence adds a group whose only step is such a node.
func (f *fuser) addLoneSequence(g formula.Group) {
	placeOf := func(n *formula.Node) place {
		if n.Kind == formula.Constant {
			return f.addConstant(n)
		}
		return f.placeOf[n.Port]
	}
	n, dst := g.Outputs[0].Node, f.placeOf[g.Outputs[0].Port]
	f.addSequence(n, f.library, dst, placeOf(n.Args[0]), placeOf(n.Args[1]))
	for _, o := range g.Outputs[1:] {
		f.addStep(step{shape: formula.PerElement, kernel: copying(n.Elem.Size())}, f.placeOf[o.Port], dst)
	}
}

// drawSequence takes the step for so many elements of the present tile.
func (f *frame) drawSequence(ctx context.Context, s *step, at []unsafe.Pointer, elements int) error {
	seed, offset := *(*uint64)(at[1]), *(*uint64)(at[2])
	offset += uint64(f.memory.Start(s.position, formula.PerElement, f.row, f.column))
	worst := worstOnThisMachine(cost.WorstOfSequence)
	for done, piece := 0, cost.Piece(worst); done < elements; done += piece {
		n := min(piece, elements-done)
		if err := f.pace(ctx, worst*float64(n)); err != nil {
			return err
		}
		s.sequence(unsafe.Add(at[0], done*s.sizes[0]), n, seed, offset+uint64(done))
	}
	return nil
}
