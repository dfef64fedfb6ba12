package defs

import (
	"fmt"

	. "github.com/devmath-go/devmath/internal/ir"
)

// A Plan lets a CPU compute an instance with the kernels of others, a tile at a time.
// It gives the bits of the instance's own kernel, which GPUs run.
type Plan struct {
	Scratch []Param
	Stages  []Stage
	Redo    *Redo
}

// A Stage calls a kernel on parameters and scratch tiles, by name.
type Stage struct {
	*Instance
	Args []string
}

// A Redo computes an element again in float64 where one of the tiles Doubts is true.
type Redo struct {
	Doubts []string // one for each output
	Stage
	Narrow *Instance
}

func (p *Plan) scratch(e Elem) string {
	p.Scratch = append(p.Scratch, Param{Name: fmt.Sprint("t", len(p.Scratch)), Elem: e})
	return p.Scratch[len(p.Scratch)-1].Name
}

func (p *Plan) add(in *Instance, args ...string) { p.Stages = append(p.Stages, Stage{in, args}) }
