package main

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// scans times CumSum on each back end, on one slice and on the rows of a formula.
func scans(f *flags, out io.Writer) error {
	var o scanOptions
	f.sizes(&o.sizes, "16,100,2048,4096,32768,1048576")
	f.levels(&o.levels, usableLevels())
	f.budget(&o.budget)
	if err := f.parse(); err != nil {
		return err
	}
	for _, level := range o.levels {
		var err error
		suite.On(level, func() {
			if err = scansOf[float32](o, level, out); err == nil {
				err = scansOf[float64](o, level, out)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

type scanOptions struct {
	sizes  []int
	levels []isa.Level
	budget time.Duration
}

func scansOf[T num.Float](o scanOptions, level isa.Level, out io.Writer) error {
	title := fmt.Sprintf("CumSum of %T on %v: nanoseconds an element", T(0), level)
	g := newGrid(out, title, "elements", "CumSum", "copy", "Go loop", "over copy")
	add := func(label string, rows, columns int, cumSum func(dst, x []T) func()) {
		n, random := rows*columns, suite.Seeded(15)
		both := suite.View[T](suite.NewSlice(formula.ElemOf[T](), 2*n))
		dst, x := both[:n], both[n:]
		for i := range x {
			x[i] = T(random.Float64())
		}
		all := []*contender{
			calling("CumSum", cumSum(dst, x)),
			calling("copy", func() { copy(dst, x) }),
			calling("Go loop", func() { plainCumSum(dst, x, columns) }),
		}
		race(o.budget, all...)
		r := row{"over copy": figure(all[0].perCall() / all[1].perCall())}
		for _, c := range all {
			r[c.name] = perElement(c.perCall() / float64(n))
		}
		g.add(label, r)
	}
	for _, n := range o.sizes {
		add(strconv.Itoa(n), 1, n, func(dst, x []T) func() { return func() { vecmath.CumSum(dst, x) } })
	}

	var err error
	p := expr.MustCompile(func(f *expr.Formula) { f.Output("dst", expr.CumSum(expr.Input[T](f, "x"))) })
	for _, columns := range []int{4, 10, 32, 100, 1000} {
		add(fmt.Sprint("rows of ", columns), 4096/columns, columns, func(dst, x []T) func() {
			var call *expr.Call
			call, err = p.Bind(expr.Slice("dst", dst), expr.Slice("x", x), expr.RowLength(columns))
			return func() {
				if err == nil {
					err = call.Run(context.Background())
				}
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func plainCumSum[T num.Float](dst, x []T, columns int) {
	for ; len(x) > 0; dst, x = dst[columns:], x[columns:] {
		var sum T
		for i, v := range x[:columns] {
			sum += v
			dst[i] = sum
		}
	}
}
