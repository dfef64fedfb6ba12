package gpu

import (
	"context"
	"sync"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/run"
	"github.com/devmath-go/devmath/internal/run/kernel"
	"github.com/devmath-go/devmath/num"
)

var plainPrograms sync.Map // from plainKeys

type plainKey struct {
	*defs.Instance
	*defs.PlainCase
}

// withPlainCases is [asFormula] for a function that some values of its scalar c make a cheaper one, as 2 does PowScalar.
func withPlainCases[T num.Float](d *Device, name string, c T, args ...expr.Arg) error {
	f := defs.Named(name)
	key := plainKey{f.Instance(ir.Variant{T: formula.ElemOf[T]()}), f.PlainCase(float64(c))}
	if key.PlainCase == nil {
		return asFormula[T](d, name, args...)
	}
	p, known := plainPrograms.Load(key)
	if !known {
		p, _ = plainPrograms.LoadOrStore(key, run.Compile(formula.OfPlainCase(key.Instance, key.PlainCase), kernel.OfGPU()))
	}
	return d.runFormula(context.Background(), name, p.(*run.Program), args)
}
