package gpu

import (
	"context"
	"slices"
	"strings"
	"sync"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/num"
)

// check returns what keeps the device from using an array, or nil.
func (d *Device) check(v view) error {
	switch {
	case v.buffer != nil && v.buffer.card != d.card:
		return ErrWrongDevice
	case v.buffer != nil && v.buffer.isFreed():
		return ErrFreed
	}
	return v.err
}

// mostArrays is the most that a function has.
const mostArrays = 8

// checkAll checks the arguments of a call. The first so many are outputs. Their names, for error messages, are separated by spaces.
func (d *Device) checkAll(names string, outputs int, views []view) error {
	var spans [mostArrays]operand.Span
	for i, v := range views {
		if err := d.check(v); err != nil {
			return err
		}
		spans[i] = v.Span
	}
	// The names are split only for an error.
	var blanks [mostArrays]string
	if operand.Check(blanks[:], outputs, spans[:len(views)]...) == nil {
		return nil
	}
	return operand.Check(strings.Fields(names), outputs, spans[:len(views)]...)
}

// flows finds the route of each argument.
func (d *Device) flows(outputs int, views []view) []flow {
	flows := make([]flow, len(views))
	for i, v := range views {
		flows[i] = d.flowOf(v, i < outputs)
	}
	return flows
}

// A signature is what picks the kernel of a call.
type signature struct {
	name  string
	mode  num.Rounding
	types [mostArrays]formula.Type
}

var instances sync.Map // from signatures, as a function may have hundreds to search

// instance returns the kernel of a function whose parameters have the types of the views.
func instance(name string, mode num.Rounding, views []view) (*defs.Instance, error) {
	key := signature{name: name, mode: mode}
	for i := range views {
		key.types[i] = views[i].typ
	}
	if in, known := instances.Load(key); known {
		return in.(*defs.Instance), nil
	}
	f := defs.Named(name)
	for _, in := range f.Instances() {
		typed := slices.EqualFunc(in.Params, views, func(p ir.Param, v view) bool { return formula.TypeOfElem(p.Elem) == v.typ })
		if typed && (in.Mode == mode || !f.Rounded()) {
			instances.Store(key, in)
			return in, nil
		}
	}
	return nil, operand.NoKernel(mode)
}

// apply is the body of every public function from arrays to arrays.
func (d *Device) apply(name, names string, outputs int, mode num.Rounding, views ...view) error {
	return d.use(name, func() error {
		if err := d.checkAll(names, outputs, views); err != nil {
			return err
		}
		in, err := instance(name, mode, views)
		if err != nil || views[0].Len == 0 {
			return err
		}
		flows := d.flows(outputs, views)
		if in.Scans() {
			_, err := d.scan(context.Background(), in.T, flows[0], flows[1])
			return err
		}
		var arrays alignment
		for i := range flows {
			arrays.addFlow(&flows[i])
		}
		unaligned := arrays.vector(0) < codegen.VectorLength(arrays.widest)
		kernel, err := d.compile(in, unaligned)
		if err != nil {
			return err
		}
		if !unaligned && d.worthTabulating(kernel, flows) {
			return d.runTabulated(in, kernel, flows)
		}
		return d.run(job{n: views[0].Len, flows: flows, enqueue: func(s driver.Stream, addresses []driver.Pointer, count int) error {
			return d.launch(kernel, s, addresses, count)
		}})
	})
}

// Copy copies src to dst, which must have its length.
func Copy[T Element](dev *Device, dst, src Array[T]) error {
	return dev.use("Copy", func() error {
		to, from := viewOf(dst), viewOf(src)
		if err := dev.checkAll("dst src", 1, []view{to, from}); err != nil || to.Len == 0 || to.Span == from.Span {
			return err
		}
		return dev.move(dev.flowOf(to, true), dev.flowOf(from, false))
	})
}

// move copies one flow to another of its length.
func (d *Device) move(to, from flow) error {
	return d.run(job{n: to.Len, flows: []flow{to, from}, enqueue: func(s driver.Stream, addresses []driver.Pointer, count int) error {
		return d.driver.Copy(s, addresses[0], addresses[1], count*to.Size)
	}})
}
