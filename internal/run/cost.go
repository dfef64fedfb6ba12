package run

import (
	"sync"

	"github.com/devmath-go/devmath/internal/defs"
)

// time estimates the nanoseconds for some rows.
func (p *plan) time(rows, columns int) float64 {
	return float64(rows) * (float64(columns)*p.cost + p.rowCost)
}

// addOverheads adds to the costs of the arithmetic those of memory, and of the calls for each row.
func (p *plan) addOverheads() {
	const bytesPerNanosecond, perCall, perFold = 20, 5, 20
	p.cost += float64(p.streamed) / bytesPerNanosecond
	for _, s := range p.steps {
		switch s.action {
		case callByRow, callNativeByRow:
			p.rowCost += perCall
		case foldRows:
			p.rowCost += perFold
		}
	}
}

var costs sync.Map // from instances to nanoseconds

// costOf estimates an instance's time for one element, from the length of its ordinary path.
func costOf(in *defs.Instance) float64 {
	cost, known := costs.Load(in)
	if !known {
		const perByteAndOperation = 0.001
		cost = float64(len(in.Ordinary().Live())*in.T.Width().Bytes()) * perByteAndOperation
		costs.Store(in, cost)
	}
	return cost.(float64)
}
