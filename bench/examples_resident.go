package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
	"unsafe"

	"github.com/devmath-go/devmath/bench/peers"
	"github.com/devmath-go/devmath/bench/ported"
	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/num"
)

// A residentExample is an example with its arrays laid open, so that they can move to the GPU.
type residentExample struct {
	ported.Example
	n        int
	arrays   []exampleArray // in the order of the ports
	settings []expr.Arg     // the other arguments
}

type exampleArray struct {
	suite.Slice
	name   string
	stride int
	output bool
}

func openExample(e ported.Example, n int) *residentExample {
	r, byName := &residentExample{Example: e, n: n}, map[string]exampleArray{}
	for _, arg := range e.Args {
		if name, t, elements, length, stride := operand.Cast[formula.Arg](arg).HostArray(); elements != nil {
			elem := elemOf(t)
			byName[name] = exampleArray{Slice: suite.Slice{Elem: elem, Bytes: unsafe.Slice((*byte)(elements), length*elem.Size())}, stride: stride}
		} else {
			r.settings = append(r.settings, arg)
		}
	}
	for _, port := range e.Program.Ports() {
		if a, isArray := byName[port.Name]; isArray {
			a.name, a.output = port.Name, port.Output
			r.arrays = append(r.arrays, a)
		}
	}
	return r
}

// forPyTorch returns the example with a copy of the start of each array.
func (e *residentExample) forPyTorch() peers.Example {
	theirs := peers.Example{Name: e.Name, N: e.n}
	for _, a := range e.arrays {
		theirs.Arrays = append(theirs.Arrays, peers.ExampleArray{Name: a.name, Type: string(a.Elem), Bytes: len(a.Bytes), Start: slices.Clone(a.start())})
	}
	return theirs
}

func (a exampleArray) start() []byte { return a.Cut(0, min(a.Len(), workload.LongestRun)).Bytes }

// traffic returns how many bytes a run reads and writes.
func (e *residentExample) traffic() (bytes int) {
	for _, a := range e.arrays {
		if a.stride != 0 {
			bytes += e.n / 2 * a.Elem.Size() // the only matrices are halves of heads
		} else {
			bytes += len(a.Bytes)
		}
	}
	return bytes
}

// upload returns the arguments on the device, where the same arrays overlap, and the buffers by what they are a copy of.
func (e *residentExample) upload(dev *gpu.Device) (args []expr.Arg, copies map[*exampleArray]*gpu.Buffer[byte], err error) {
	args, copies = slices.Clone(e.settings), map[*exampleArray]*gpu.Buffer[byte]{}
	for i, a := range e.arrays {
		// A slice of an earlier array has the same end.
		whole := &e.arrays[slices.IndexFunc(e.arrays, func(b exampleArray) bool { return &b.Bytes[len(b.Bytes)-1] == &a.Bytes[len(a.Bytes)-1] })]
		if whole == &e.arrays[i] {
			if copies[whole], err = gpu.Upload(dev, a.Bytes); err != nil {
				return nil, copies, err
			}
		}
		arg, err := binders[a.Elem](dev, a, copies[whole].Slice(len(whole.Bytes)-len(a.Bytes), len(whole.Bytes)))
		if err != nil {
			return nil, copies, err
		}
		args = append(args, arg)
	}
	return args, copies, nil
}

var binders = map[ir.Elem]func(*gpu.Device, exampleArray, *gpu.Buffer[byte]) (expr.Arg, error){
	ir.Float32: bindAs[float32], ir.Float64: bindAs[float64], ir.Complex64: bindAs[complex64],
	ir.Int32: bindAs[int32], ir.Int64: bindAs[int64], ir.Int8: bindAs[int8], ir.Float8E4M3: bindAs[num.Float8E4M3],
}

func elemOf(t formula.Type) ir.Elem {
	for e := range binders {
		if formula.TypeOfElem(e) == t {
			return e
		}
	}
	panic(fmt.Sprint("no binder for ", t))
}

func bindAs[T gpu.Element](dev *gpu.Device, a exampleArray, b *gpu.Buffer[byte]) (expr.Arg, error) {
	typed, err := gpu.Wrap[T](dev, b.Pointer(), a.Len())
	if a.stride != 0 {
		return gpu.BindMatrix(a.name, typed, a.stride), err
	}
	return gpu.Bind(a.name, typed), err
}

// measureExample first checks all the outputs of one run against the CPU's bits.
func (s *residentStudy) measureExample(e *residentExample) (row, error) {
	args, copies, err := e.upload(s.dev)
	for _, b := range copies {
		defer b.Free()
	}
	if err != nil {
		return nil, err
	}
	start := time.Now()
	err = gpu.Run(context.Background(), s.dev, e.Program, args...)
	first := time.Since(start)
	err = errors.Join(err, e.Program.Run(context.Background(), e.Args...))
	for a, b := range copies {
		got := make([]byte, len(a.Bytes))
		if err = errors.Join(err, gpu.Copy(s.dev, gpu.Host(got), b)); err == nil && !bytes.Equal(got, a.Bytes) {
			err = fmt.Errorf("in %s, the GPU disagrees with the CPU", a.name)
		}
	}
	if err != nil {
		return nil, err
	}

	r, err := s.race(e.Program, args, e.n, e.traffic(), first)
	if e.n != s.sizes[0] {
		delete(r, "first") // as the program may have its kernels already
	}
	if s.torch == nil || err != nil {
		return r, err
	}
	// PyTorch's inputs repeat the start of ours, so only that share of the output is the same.
	output := e.arrays[slices.IndexFunc(e.arrays, func(a exampleArray) bool { return a.output })]
	same := output.Cut(0, max(output.Len()/max(e.n/workload.LongestRun, 1), 1))
	replies, err := s.torch.TimeExample(e.Name, e.n, same, queuedRuns(e.n), s.budget)
	addTorch(r, replies)
	return r, err
}
