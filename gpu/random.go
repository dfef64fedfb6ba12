package gpu

import (
	"context"
	"sync"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// RandomBits sets dst[i] to random word number offset+i for the seed, as vecmath.RandomBits does.
func RandomBits(dev *Device, dst Array[uint32], seed, offset uint64) error {
	return draw(dev, "RandomBits", expr.RandomBits, dst, seed, offset)
}

// Uniform sets dst[i] to uniform random number offset+i for the seed, in [0, 1), as vecmath.Uniform does.
func Uniform[T num.Float](dev *Device, dst Array[T], seed, offset uint64) error {
	return draw(dev, "Uniform", expr.Uniform[T], dst, seed, offset)
}

// Normal sets dst[i] to standard normal random number offset+i for the seed, as vecmath.Normal does.
func Normal[T num.Float](dev *Device, dst Array[T], seed, offset uint64) error {
	return draw(dev, "Normal", expr.Normal[T], dst, seed, offset)
}

// A drawing is one of those functions at one type.
type drawing struct {
	name string
	elem ir.Elem
}

var drawingPrograms sync.Map // from drawings

// draw runs the formula whose one step gives each element its number.
func draw[T Element](d *Device, name string, step func(seed, n expr.Value) expr.Value, dst Array[T], seed, offset uint64) error {
	key := drawing{name, formula.ElemOf[T]()}
	p, known := drawingPrograms.Load(key)
	if !known {
		p, _ = drawingPrograms.LoadOrStore(key, expr.MustCompile(func(f *expr.Formula) {
			n := expr.Add(expr.Parameter[uint64](f, "offset"), expr.Index[uint64](f))
			f.Output("dst", step(expr.Parameter[uint64](f, "seed"), n))
		}))
	}
	args := []expr.Arg{Bind("dst", dst), expr.Scalar("seed", seed), expr.Scalar("offset", offset)}
	return d.runFormula(context.Background(), name, compiledOf(p.(*expr.Program)), args)
}
