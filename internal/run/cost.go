package run

import (
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// time estimates the nanoseconds for some rows.
func (p *plan) time(rows, columns int) float64 {
	return float64(rows) * (float64(columns)*p.cost + p.rowCost)
}

// addOverheads adds to the costs of the arithmetic those of memory, and of the calls for each row.
func (p *plan) addOverheads() {
	p.cost += cost.MemoryNanoseconds(p.streamed)
	for _, s := range p.steps {
		switch s.action {
		case callByRow, spreadRows, callNativeByRow:
			p.rowCost += cost.CallPerRow
		case foldRows, scanRows:
			p.rowCost += cost.FoldPerRow
		}
	}
}

// costOfSteps estimates the time of some steps for one element.
func costOfSteps(steps []*formula.Node) (time float64) {
	for _, n := range steps {
		switch {
		case n.Kind == formula.Reduce:
			time += costOf(n.Instance) / ir.FoldLines
		case n.Shape == formula.PerElement:
			time += costOf(n.Instance)
		}
	}
	return time
}

// costOf estimates an instance's nanoseconds for one ordinary element.
func costOf(in *defs.Instance) float64 { return tiledCost.Of(in) }

var tiledCost = defs.Property[float64]{Compute: func(in *defs.Instance) float64 {
	return cost.TiledNanoseconds(in.Kernel, in.T.Width())
}}
