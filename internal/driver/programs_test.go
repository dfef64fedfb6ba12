//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"bytes"
	"errors"
	"testing"
	"unsafe"

	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/check/suite"
	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/ir"
)

// Each operation, and random programs of them, must give the interpreter's results.
func TestRandomPrograms(t *testing.T) {
	d := must(findDevices(t)[0].Open())
	t.Cleanup(func() { check(t, d.Close()) })
	kernels := append(programs.ForOperations(), boundsOnMagnitude())
	for seed := range programs.Seeds(40) {
		kernels = append(kernels, programs.Random(seed))
	}
	for _, k := range kernels {
		t.Run(k.Name, func(t *testing.T) {
			t.Parallel()
			// The last block is ragged, and its threads take different numbers of elements.
			program := codegen.Program{Kernel: k}
			trial := programs.NewTrial(k, program.PerBlock()+codegen.Threads+37)
			runProgram(t, d, program, trial.Args)
			check(t, trial.Check())
		})
	}
}

// boundsOnMagnitude has a bit for each comparison of ±|x| with a constant, some of which only a NaN fails.
func boundsOnMagnitude() *ir.Kernel {
	return ir.Trace("BoundsOnMagnitude", ir.Variant{}, func(c *ir.Call) {
		x := ir.Float{Node: c.Input("x", ir.Float32)}
		bits := ir.Bits(x).Const(0)
		for _, v := range []ir.Float{ir.Abs(x), ir.Neg(ir.Abs(x))} {
			for _, bound := range []float64{-2.5, 0, 2.5} {
				for _, m := range []ir.Mask{ir.Less(bound, v), ir.LessEq(bound, v), ir.Less(v, bound), ir.LessEq(v, bound)} {
					bits = ir.Or(ir.Shl(bits, 1), ir.ISelect(m, 1, 0))
				}
			}
		}
		c.Output("dst", ir.Uint32, bits.Node)
	})
}

// runProgram runs a program on copies of its slices in pinned memory, and checks that it writes nothing after their ends.
func runProgram(t *testing.T, d Device, p codegen.Program, args []suite.Slice) {
	guard := bytes.Repeat([]byte{0xA5}, 256)
	words, pinned := make([]uint64, len(args)), map[int][]byte{}
	for i, a := range args {
		if p.Params[i].Scalar {
			words[i] = suite.Row(args[i:i+1], 0)[0]
			continue
		}
		memory := must(d.AllocHost(len(a.Bytes) + len(guard)))
		defer d.FreeHost(memory)
		words[i], pinned[i] = uint64(uintptr(memory)), unsafe.Slice((*byte)(memory), len(a.Bytes)+len(guard))
		copy(pinned[i][copy(pinned[i], a.Bytes):], guard)
	}
	f, err := d.Compile(p)
	check(t, err)
	n, stream := args[0].Len(), must(d.NewStream())
	grid := p.Grid(n)
	check(t, errors.Join(d.Launch(stream, f, grid, append(words, uint64(n))), d.Wait(stream), d.DestroyStream(stream), d.Unload(f)))
	for i, memory := range pinned {
		if !bytes.Equal(memory[copy(args[i].Bytes, memory):], guard) {
			t.Errorf("%s was written past its end", p.Params[i].Name)
		}
	}
}
