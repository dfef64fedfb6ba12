// Package ongpu drives the functions of package gpu as package suite drives those of vecmath.
package ongpu

import (
	"errors"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/num"
)

var binders = map[string]func(*Call) func() error{}

// A Place is where an argument is kept.
type Place string

// The places.
const (
	Host     Place = "host"
	Pinned   Place = "pinned"
	Resident Place = "resident"
)

// A Call is a function with its arguments in place.
type Call struct {
	// Run calls the function.
	Run func() error

	device *gpu.Device
	args   []suite.Slice
	places []Place
	tiled  int // if not zero, the length of buffers that repeat args
	finish []func() error
	err    error
}

// Bind puts each argument in its place. The last place serves any further arguments.
func Bind(dev *gpu.Device, k suite.Kernel, args []suite.Slice, places ...Place) (*Call, error) {
	return bind(&Call{device: dev, args: args, places: places}, k)
}

// Tile binds buffers of n elements, filled by repeating args. Nothing is copied back.
func Tile(dev *gpu.Device, k suite.Kernel, args []suite.Slice, n int) (*Call, error) {
	return bind(&Call{device: dev, args: args, tiled: n}, k)
}

func bind(c *Call, k suite.Kernel) (*Call, error) {
	if c.Run = binders[k.Name](c); c.err != nil {
		return nil, errors.Join(c.err, c.Close())
	}
	return c, nil
}

// Close copies resident arguments back to their slices, and releases all.
func (c *Call) Close() (err error) {
	for _, finish := range c.finish {
		err = errors.Join(err, finish())
	}
	return err
}

// Run calls the function once, and leaves the results in args.
func Run(dev *gpu.Device, k suite.Kernel, args []suite.Slice, places ...Place) error {
	c, err := Bind(dev, k, args, places...)
	if err != nil {
		return err
	}
	return errors.Join(c.Run(), c.Close())
}

func place[T gpu.Element](c *Call, i int) gpu.Array[T] {
	s := suite.View[T](c.args[i])
	if c.tiled > 0 {
		b, err := gpu.Alloc[T](c.device, c.tiled)
		err = errors.Join(err, gpu.Copy(c.device, b.Slice(0, len(s)), gpu.Host(s)))
		for done := len(s); done < c.tiled && err == nil; done *= 2 {
			count := min(done, c.tiled-done)
			err = gpu.Copy(c.device, b.Slice(done, done+count), b.Slice(0, count))
		}
		c.finish, c.err = append(c.finish, b.Free), errors.Join(c.err, err)
		return b
	}
	switch c.places[min(i, len(c.places)-1)] {
	case Pinned:
		p, err := gpu.Pin(c.device, s)
		c.finish, c.err = append(c.finish, p.Unpin), errors.Join(c.err, err)
		return p
	case Resident:
		b, err := gpu.Upload(c.device, s)
		c.finish = append(c.finish, func() error { return errors.Join(gpu.Copy(c.device, gpu.Host(s), b), b.Free()) })
		c.err = errors.Join(c.err, err)
		return b
	}
	return gpu.Host(s)
}

// withScalars calls f once for each run of elements that share the scalar.
func withScalars[T num.Real](c *Call, f func(dst, x gpu.Array[T], scalars []T) error) func() error {
	arrays := []gpu.Array[T]{place[T](c, 0), place[T](c, 1)}
	scalars := func(i int) (values []T) {
		for _, s := range c.args[2:] {
			values = append(values, suite.View[T](s)[i])
		}
		return values
	}
	part := func(arg, i, j int) gpu.Array[T] {
		if b, resident := arrays[arg].(*gpu.Buffer[T]); resident {
			return b.Slice(i, j)
		}
		return gpu.Host(suite.View[T](c.args[arg])[i:j])
	}
	return func() (err error) {
		if c.args[2].Len() == 1 {
			return f(arrays[0], arrays[1], scalars(0))
		}
		for i, j := 0, 0; i < c.args[2].Len(); i = j {
			j = suite.RunEnd(c.args[2:], i)
			err = errors.Join(err, f(part(0, i, j), part(1, i, j), scalars(i)))
		}
		return err
	}
}

// reduction stores the result in the first argument, where an index is an int64.
func reduction[T any](c *Call, reduce func() (T, error)) func() error {
	return func() error {
		result, err := reduce()
		if index, isIndex := any(result).(int); isIndex {
			suite.View[int64](c.args[0])[0] = int64(index)
		} else {
			suite.View[T](c.args[0])[0] = result
		}
		return err
	}
}
