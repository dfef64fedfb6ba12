package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// timeFormulaPaths is [timePaths] for a formula.
func timeFormulaPaths(budget time.Duration, dev *gpu.Device, d *workload.Data) (paths []*contender, digest string, err error) {
	outputs := func(run func()) string {
		var all []suite.Slice
		for _, start := range d.Results(run) {
			all = append(all, suite.Slice{Elem: d.Elem, Bytes: start})
		}
		return suite.Digest(all)
	}
	add := func(name string, c *contender, fetch func()) {
		got := outputs(func() {
			c.once()
			fetch()
		})
		if digest != "" && got != digest && err == nil {
			err = fmt.Errorf("%s: %s disagrees with the CPU", d.Title(), name)
		}
		c.name, digest, paths = name, got, append(paths, c)
		race(budget, c)
	}
	program := d.Compile()
	onGPU := func(args []expr.Arg) *contender {
		return failing("", &err, func() error { return gpu.Run(context.Background(), dev, program, args...) })
	}

	add(cpuPaths[0], bound(&err, d, isa.Active, 1), func() {})
	add(cpuPaths[1], bound(&err, d, isa.Active, runtime.GOMAXPROCS(0)), func() {})
	add(gpuPaths[0], onGPU(d.Arguments()), func() {})

	var buffers []buffer
	for i, s := range d.Slices {
		pinned, pinErr := gpu.Pin(dev, s.Bytes)
		defer pinned.Unpin()
		b, tileErr := tile(dev, d.Runs[i], s.Len())
		defer b.free()
		if buffers, err = append(buffers, b), errors.Join(err, pinErr, tileErr); err != nil {
			return nil, "", err
		}
	}
	add(gpuPaths[1], onGPU(d.Arguments()), func() {})
	add(gpuPaths[2], onGPU(d.ArgumentsFrom(func(name string, array int) expr.Arg { return buffers[array].bind(name) })), func() {
		for i, b := range buffers {
			err = errors.Join(err, b.download(d.Slices[i]))
		}
	})
	return paths, digest, err
}
