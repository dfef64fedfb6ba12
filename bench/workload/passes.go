package workload

import "slices"

// A Pass is one loop along a row, as a programmer would fuse it by hand.
// A formula needs another for each reduction that waits for the one before.
type Pass struct {
	Before     []*Step  // do not vary along the row, and are computed ahead of the loop
	Reloaded   []*Step  // come from a buffer that an earlier pass filled
	Steps      []*Step  // are computed for each element
	Kept       []*Step  // are those of Steps that go to a buffer
	Reductions []*Step  // are known once the loop ends
	Stored     []*Array // are written for each element
}

// Loops reports whether the pass has anything to do for each element.
func (p Pass) Loops() bool { return p.Reductions != nil || p.Stored != nil }

// Passes returns the loops along a row. When the last has ended, all that is written for the row is known.
func (w *Workload) Passes() []Pass {
	// A step is ready in the pass after the last reduction that it depends on.
	ready, last := map[*Step]int{}, 0
	for _, s := range w.Steps {
		for _, operand := range s.Operands {
			ready[s] = max(ready[s], ready[operand])
		}
		if s.Reduces() {
			ready[s]++
		}
		last = max(last, ready[s])
	}

	passes := make([]Pass, last+1)
	for _, s := range w.Steps {
		if s.Reduces() {
			p := &passes[ready[s]-1]
			p.Reductions = append(p.Reductions, s)
		} else if s.Shape != PerElement {
			p := &passes[ready[s]]
			p.Before = append(p.Before, s)
		}
	}
	for _, a := range w.Arrays {
		if a.Result != nil && !a.Row {
			passes[last].Stored = append(passes[last].Stored, a)
		}
	}
	for i := range passes {
		for _, s := range passes[i].Reductions {
			need(passes[:i+1], s.Operands[0])
		}
		for _, a := range passes[i].Stored {
			need(passes[:i+1], a.Result)
		}
	}
	return passes
}

// need makes a step's value known in the last of the passes. A cheap step is computed again, and a costly one is kept.
func need(passes []Pass, s *Step) {
	p, earlier := &passes[len(passes)-1], passes[:len(passes)-1]
	if s.Shape != PerElement || slices.Contains(p.Steps, s) || slices.Contains(p.Reloaded, s) {
		return
	}
	first := slices.IndexFunc(earlier, func(p Pass) bool { return slices.Contains(p.Steps, s) })
	if first >= 0 && operations[s.Op].costly {
		if !slices.Contains(earlier[first].Kept, s) {
			earlier[first].Kept = append(earlier[first].Kept, s)
		}
		p.Reloaded = append(p.Reloaded, s)
		return
	}
	for _, operand := range s.Operands {
		need(passes, operand)
	}
	p.Steps = append(p.Steps, s)
}
