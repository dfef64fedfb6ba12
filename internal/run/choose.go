package run

import (
	"context"
	"slices"

	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/internal/run/native"
)

// A run takes the first of these that there is: the fused plan for its length of
// row, the fused plans for any length unless its rows are short, and the tiled plans.

// variants returns those that would serve the run. The first has no columns if no kernel should know them.
func (r *Run) variants() (exact, general variant) {
	elements, sizes := r.Elements(), &r.program.elementBytes
	general = variant{target: native.Target(), streaming: elements*sizes.all > cost.SecondCache}
	general.pastCache = general.streaming && !r.InPlace && !r.Strided && isa.Streams(int(min(elements*sizes.output, 1<<30)))
	exact = general
	if exact.strides = r.knownStrides(general.target); exact.strides.ports != 0 || !r.Program.Flat && r.Columns <= cost.LongestKnownRow {
		exact.columns = r.Columns
	}
	return exact, general
}

// choose finds the plan for the body, and whether time could bring a better one.
func (r *Run) choose() {
	body := r.program.body
	exact, general := r.variants()
	r.general, r.body, r.settled = general, body.tiled, true
	if exact.target == nil || r.Rows == 0 || r.Columns == 0 {
		return
	}
	r.tiledTime = body.tiledTime(r.Rows, r.Columns)
	tried := false
	if exact.columns > 0 || r.Program.Flat {
		var fused *plan
		if fused, tried = body.find(exact); fused != nil {
			r.body = fused
			return
		}
	}
	if r.Program.Flat || r.Columns >= cost.ShortestGeneralRow {
		if fused, _ := body.find(general); fused != nil {
			r.body = fused
		}
	}
	// The plans of a long row's passes are looked for at each run.
	r.settled = tried && (r.Program.Flat || r.Columns < cost.ShortestGeneralRow)
}

// planFor returns the plan for the elements of a pass.
func (r *Run) planFor(rt *routine) *plan {
	if fused, _ := rt.find(r.general); fused != nil {
		return fused
	}
	return rt.tiled
}

// tally counts the coming run towards the plans that it lacks. Short runs are entered many at a time, which is cheaper.
func (r *Run) tally(ctx context.Context) {
	if r.uncounted += r.tiledTime; r.uncounted >= cost.LeastEntered {
		r.warm(ctx, r.uncounted/r.tiledTime, false)
		r.uncounted = 0
	}
}

// warm enters so many runs in the accounts, and takes any plans that there are by then.
// An eager one counts for so much that all but huge formulas are compiled at once.
func (r *Run) warm(ctx context.Context, runs float64, eager bool) {
	spend := func(rt *routine, v variant, share float64) {
		if _, tried := rt.find(v); tried {
			return
		}
		time := share * runs * rt.tiledTime(r.Rows, r.Columns)
		if eager {
			time = cost.BoundNanoseconds
		}
		if eager && rt != r.program.body { // the passes share it
			time /= float64(len(r.program.passes))
		}
		rt.spend(ctx, v, time, eager)
	}
	body, share := r.program.body, 1.0
	exact, general := r.variants()
	if exact.columns > 0 || r.Program.Flat {
		spend(body, exact, 1)
		// The plans for any length are needed only if the length keeps changing, which takes a while to show.
		share = cost.GeneralShare
	}
	switch fused, _ := body.find(exact); {
	case r.Program.Flat && exact == general, exact.columns > 0 && fused != nil, !r.Program.Flat && r.Columns < cost.ShortestGeneralRow:
	case r.Program.Flat, r.body.holdsRows(r.Columns):
		spend(body, general, share)
	default:
		for _, pass := range r.program.passes {
			if pass.elements != nil {
				spend(pass.elements, general, share)
			}
		}
	}
	r.arrange()
}

// Compile makes the native code for a run that is going to be repeated.
func (r *Run) Compile() {
	if r.inPhases {
		r.compilePhases()
	} else if !r.settled {
		r.warm(context.Background(), 1, true)
	}
}

// Native reports whether the run would now compute its elements in native code.
func (r *Run) Native() bool {
	if r.inPhases {
		return r.nativePhases()
	}
	if r.Program.Flat || r.body.holdsRows(r.Columns) {
		return r.body != r.program.body.tiled
	}
	for _, pass := range r.program.passes {
		if rt := pass.elements; rt != nil && r.planFor(rt) == rt.tiled {
			return false
		}
	}
	return true
}

// Native reports whether the program has native code that runs on the active instruction set would use.
func (p *Program) Native() bool {
	has := func(rt *routine) bool {
		if rt == nil || rt.fused.Load() == nil {
			return false
		}
		for _, f := range *rt.fused.Load() {
			if f.plan != nil && f.target == native.Target() {
				return true
			}
		}
		return false
	}
	if made := p.madePhases.Load(); made != nil && slices.ContainsFunc(made.list, func(one phase) bool { return one.program.Native() }) {
		return true
	}
	for _, pass := range p.passes {
		if has(pass.elements) {
			return true
		}
	}
	return has(p.body)
}
