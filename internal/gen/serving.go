package main

import (
	"cmp"
	"slices"
	"sync"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// Many instances do the same as another: Add does what AddRounded does in the mode
// ToNearestEven. One of them gets code, and serves the rest.

// servers maps each instance to the one that serves it: of those that are alike, the one with the shortest name.
var servers = sync.OnceValue(func() map[*defs.Instance]*defs.Instance {
	var all []*defs.Instance
	for _, f := range defs.All() {
		all = append(all, f.Instances()...)
	}
	slices.SortStableFunc(all, func(a, b *defs.Instance) int { return cmp.Compare(len(a.Function.Name), len(b.Function.Name)) })
	byKey, servers := map[string]*defs.Instance{}, map[*defs.Instance]*defs.Instance{}
	for _, in := range all {
		key := servingKey(in)
		if byKey[key] == nil {
			byKey[key] = in
		}
		servers[in] = byKey[key]
	}
	return servers
})

// servingKey is the same for instances that one kernel can serve. Those that only formulas call get their
// operands as bare addresses, so signed and unsigned integers share a kernel wherever the sign makes no difference.
func servingKey(in *defs.Instance) string {
	if in.Function.Family != defs.InternalFamily || in.Function.Reduction != nil {
		return in.Key()
	}
	signless := in.Renamed(in.Name)
	signless.Params = slices.Clone(in.Params)
	for i, p := range in.Params {
		extended := slices.ContainsFunc(in.Live(), func(n *ir.Node) bool { return n.Op == ir.OpLoad && n.Param == i && n.Size < n.Width.Bytes() })
		if !extended {
			signless.Params[i].Elem = p.Elem.AsUnsigned()
		}
	}
	return signless.Key()
}

// servedParams returns the parameters of in, with the types that the code which computes it has for them.
func servedParams(in *defs.Instance) []ir.Param {
	params := slices.Clone(in.Params)
	for i, p := range serving(in).Params {
		params[i].Elem = p.Elem
	}
	return params
}

// serving returns the instance whose code computes in.
func serving(in *defs.Instance) *defs.Instance { return servers()[in] }

// WithKernels returns the element-wise instances of f that have CPU kernels of their own.
func (f function) WithKernels() []*defs.Instance {
	return filter(f.Instances(), func(in *defs.Instance) bool {
		return f.Reduction == nil && !f.Scans() && serving(in) == in && !formula.Tiled(in)
	})
}

// WithTiles returns the instances of f that have a function in package tiled.
func (f function) WithTiles() []*defs.Instance {
	return filter(f.Instances(), func(in *defs.Instance) bool { return serving(in) == in && formula.Tiled(in) })
}

// sliceFunc returns the Go function that computes an element-wise instance on slices.
func sliceFunc(in *defs.Instance) string {
	in = serving(in)
	if in.Scans() {
		return "scan." + in.Function.Name
	}
	if formula.Tiled(in) {
		return "tiled." + in.Name
	}
	return "dispatch." + in.Name
}

// calledDirectly reports whether package vecmath itself calls the x86 kernels of an instance, if its slices are short.
// That spares a call, but lengthens the function, so those with many cases do without.
func calledDirectly(in *defs.Instance) bool {
	f, server := function{in.Function}, serving(in)
	return f.IsPublic() && f.I == nil && !f.Rounded() && (in.T == ir.Float32 || in.T == ir.Float64) &&
		len(in.Slices()) == len(in.Params) && slices.Contains(function{server.Function}.WithKernels(), server) &&
		cost.CatalogPiece(server.Kernel) >= isa.Short
}

// servesDirectly reports whether an instance serves one that is called in that way.
func servesDirectly(server *defs.Instance) bool {
	for in, s := range servers() {
		if s == server && calledDirectly(in) {
			return true
		}
	}
	return false
}
