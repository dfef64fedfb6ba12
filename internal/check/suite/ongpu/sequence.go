package ongpu

import (
	"errors"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
)

// Draw calls a function of the random family once, with its output in a place, and leaves the results in dst.
func Draw(dev *gpu.Device, s suite.Sequence, dst suite.Slice, seed, offset uint64, where Place) error {
	c := &Call{device: dev, args: []suite.Slice{dst}, places: []Place{where}}
	err := sequences[s.Name()](c, seed, offset)
	return errors.Join(c.err, err, c.Close())
}

var sequences = map[string]func(c *Call, seed, offset uint64) error{
	"RandomBitsU32": func(c *Call, seed, offset uint64) error {
		return gpu.RandomBits(c.device, place[uint32](c, 0), seed, offset)
	},
	"UniformF32": func(c *Call, seed, offset uint64) error {
		return gpu.Uniform(c.device, place[float32](c, 0), seed, offset)
	},
	"UniformF64": func(c *Call, seed, offset uint64) error {
		return gpu.Uniform(c.device, place[float64](c, 0), seed, offset)
	},
	"NormalF32": func(c *Call, seed, offset uint64) error {
		return gpu.Normal(c.device, place[float32](c, 0), seed, offset)
	},
	"NormalF64": func(c *Call, seed, offset uint64) error {
		return gpu.Normal(c.device, place[float64](c, 0), seed, offset)
	},
}
