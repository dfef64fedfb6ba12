package run

import (
	"unsafe"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// A guard is the part of a step that skips those of a [formula.Fallback]. The step's operand has the plain sum of each row.
type guard struct {
	sum   kernel.Fold
	width ir.Width // of the sums
	skips int      // how many of the steps that follow
}

// guarded has addSteps add some steps that are skipped if all the plain sums of a tile are finite.
// As they hardly ever run, they do not count in the time of the plan.
func (p *plan) guarded(sums place, library kernel.Library, sum *defs.Instance, addSteps func()) {
	g := &guard{sum: library.Find(sum.Name).Fold, width: sum.T.Width()}
	p.trees = max(p.trees, 1)
	p.addStep(step{action: skipFallback, shape: formula.PerRow, guard: g}, sums)
	first, cost := len(p.steps), p.cost
	addSteps()
	g.skips, p.cost = len(p.steps)-first, cost
}

// allFinite reports whether the sums of so many rows are finite. It adds them up, which is quicker than looking
// at each. If only that total overflows, the fallback is computed in vain.
func (f *frame) allFinite(g *guard, sums unsafe.Pointer, rows int) bool {
	g.sum.Each(&f.trees[0], unsafe.Pointer(&f.total), sums, 1, rows)
	return f.total.IsFinite(g.width)
}
