package main

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/format"
)

// servers maps each instance to the one with the shortest name that is the same program.
var servers = sync.OnceValue(func() map[*defs.Instance]*defs.Instance {
	var all []*defs.Instance
	for _, f := range defs.All() {
		all = append(all, f.Instances()...)
	}
	slices.SortStableFunc(all, func(a, b *defs.Instance) int { return cmp.Compare(len(a.Function.Name), len(b.Function.Name)) })
	byProgram, servers := map[string]*defs.Instance{}, map[*defs.Instance]*defs.Instance{}
	for _, in := range all {
		program := in.Key()
		servers[in] = cmp.Or(byProgram[program], in)
		byProgram[program] = servers[in]
	}
	return servers
})

// serving returns the instance whose code computes in.
func serving(in *defs.Instance) *defs.Instance { return servers()[in] }

// own returns the instances of f that have CPU kernels of their own.
func own(f function) []*defs.Instance {
	if f.Composite() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.Instances()), func(in *defs.Instance) bool { return formula.Tiled(in) || serving(in) != in })
}

// slicesOf returns the function that computes an instance on slices, as package from names it.
func slicesOf(from string, in *defs.Instance) string {
	in = serving(in)
	pkg := "dispatch."
	if formula.Tiled(in) {
		pkg = "tiled."
	}
	return strings.TrimPrefix(pkg, from+".") + in.Name
}

// A half is a 16-bit type of package num.
type half struct {
	Name, Field, Doc string
	format.Format
}

func halves() []half {
	return []half{
		{"Float16", "ieee", "A Float16 is an IEEE 754 binary16 value: 5 bits of exponent and 11 of precision.", format.Float16},
		{"BFloat16", "brain", "A BFloat16 is the upper half of a float32: 8 bits of exponent and 8 of precision.", format.BFloat16},
	}
}
