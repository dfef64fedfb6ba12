package gpu

import (
	"context"
	"slices"
	"strings"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/driver"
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

// flows checks the arguments of a call, and finds the route of each. The first so many are outputs.
// Their names, for error messages, are separated by spaces.
func (d *Device) flows(names string, outputs int, views ...view) ([]flow, error) {
	flows, spans := make([]flow, len(views)), make([]operand.Span, len(views))
	for i, v := range views {
		if err := d.check(v); err != nil {
			return nil, err
		}
		flows[i], spans[i] = d.flowOf(v, i < outputs), v.Span
	}
	return flows, operand.Check(strings.Fields(names), outputs, spans...)
}

// instance returns the kernel of a function whose last parameters have the types of the views.
func instance(name string, mode num.Rounding, views ...view) (*defs.Instance, error) {
	f := defs.Named(name)
	for _, in := range f.Instances() {
		typed := slices.EqualFunc(in.Params[len(in.Params)-len(views):], views, func(p ir.Param, v view) bool { return p.Elem.Underlying() == v.elem })
		if typed && (in.Mode == mode || !f.Rounded()) {
			return in, nil
		}
	}
	return nil, operand.NoKernel(mode)
}

// apply is the body of every public function from arrays to arrays.
func (d *Device) apply(name, names string, outputs int, mode num.Rounding, views ...view) error {
	return d.use(name, func() error {
		flows, err := d.flows(names, outputs, views...)
		if err != nil {
			return err
		}
		in, err := instance(name, mode, views...)
		if err != nil || views[0].Len == 0 {
			return err
		}
		if in.Scans() {
			_, err := d.scan(context.Background(), in.T, flows[0], flows[1])
			return err
		}
		var arrays alignment
		for i := range flows {
			arrays.addFlow(&flows[i])
		}
		kernel, err := d.compile(in, arrays.vector(0) < codegen.VectorLength(arrays.widest))
		if err != nil {
			return err
		}
		return d.run(job{n: views[0].Len, flows: flows, enqueue: func(s driver.Stream, addresses []driver.Pointer, count int) error {
			return d.launch(kernel, s, addresses, count)
		}})
	})
}

// Copy copies src to dst, which must have its length.
func Copy[T Element](dev *Device, dst, src Array[T]) error {
	return dev.use("Copy", func() error {
		flows, err := dev.flows("dst src", 1, viewOf(dst), viewOf(src))
		if err != nil || flows[0].Len == 0 || flows[0].Span == flows[1].Span {
			return err
		}
		return dev.move(flows[0], flows[1])
	})
}

// move copies one flow to another of its length.
func (d *Device) move(to, from flow) error {
	return d.run(job{n: to.Len, flows: []flow{to, from}, enqueue: func(s driver.Stream, addresses []driver.Pointer, count int) error {
		return d.driver.Copy(s, addresses[0], addresses[1], count*to.Size)
	}})
}
