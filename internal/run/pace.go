package run

import (
	"context"
	"unsafe"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// Tiles and chunks are sized for ordinary inputs and vector kernels. On its slowest inputs, or in portable
// Go, a kernel may take hundreds of times as long. So a frame also adds up the worst times of its
// steps, and looks at the context by those.

// worstTimeOf estimates an instance's nanoseconds for one element, on its slowest inputs.
func worstTimeOf(in *defs.Instance) float64 { return worstOnThisMachine(worstTimes.Of(in)) }

var worstTimes = defs.Property[cost.Worst]{Compute: func(in *defs.Instance) cost.Worst { return cost.WorstOf(in.Kernel) }}

func worstOnThisMachine(worst cost.Worst) float64 {
	if isa.Active == isa.Generic {
		return worst.Portable
	}
	return worst.Vector
}

// worstTime returns the nanoseconds that the step may take on a tile.
func (s *step) worstTime(rows, columns int) float64 {
	return s.worst * float64(count(s.shape, rows, columns))
}

// pace comes before work that may take so long. If that would leave the context unseen for too long, it looks.
func (f *frame) pace(ctx context.Context, worst float64) error {
	f.unchecked += worst
	if f.unchecked <= cost.LongestUninterrupted {
		return nil
	}
	f.unchecked = worst
	return ctx.Err()
}

// callInPieces calls a step's kernel where one call might take too long.
func (f *frame) callInPieces(ctx context.Context, s *step, rows, columns int) error {
	if s.action == callOnce {
		rows, columns = 1, count(s.shape, rows, columns)
	}
	piece := cost.Piece(s.worst)
	whole := f.at[s.first:s.end]
	f.ofRow = grown(f.ofRow, len(whole))
	for row := range rows {
		for column := 0; column < columns; column += piece {
			n := min(piece, columns-column)
			if err := f.pace(ctx, s.worst*float64(n)); err != nil {
				return err
			}
			for i, size := range s.sizes {
				index := row*columns + column
				if s.takesScalar && i == len(s.sizes)-1 {
					index = row
				}
				f.ofRow[i] = unsafe.Add(whole[i], index*size)
			}
			s.kernel(f.ofRow, n)
		}
	}
	return nil
}
