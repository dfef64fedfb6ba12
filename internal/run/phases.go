package run

import (
	"context"
	"slices"
	"unsafe"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/run/kernel"
)

// phases has the programs of a [formula.Phases].
type phases struct {
	ports []formula.Port
	list  []phase
}

type phase struct {
	*formula.Phase
	program      *Program
	sums         []sumPrograms
	summedInputs []int // see [formula.Phase.SummedInputs]
}

func compilePhases(f *formula.Phases, library kernel.Library) *phases {
	p := &phases{ports: f.Ports}
	for i := range f.List {
		one := phase{Phase: &f.List[i], program: Compile(f.List[i].Graph, library), summedInputs: f.List[i].SummedInputs()}
		for _, sum := range one.Sums {
			one.sums = append(one.sums, compileSum(sum, library))
		}
		p.list = append(p.list, one)
	}
	return p
}

// A Machine is where the phases of a run are computed. The CPU and the GPU share all else about them.
type Machine struct {
	// Compute computes one phase, or a tile of one. Main says that it has the rows of the run.
	Compute func(phase *Run, ctx context.Context, main bool) error
	// Allocate returns bytes for the temporaries. If it is nil, they are in Go's memory.
	Allocate func(bytes int) (formula.Array, error)
	// SummedTile is how many terms of a ColumnSum are computed at a time.
	SummedTile int

	sharesTiles bool // whether goroutines may take different tiles of a sum
	samples     bool // whether one tile of each size will do, as nothing is computed
}

func onCPU() Machine {
	compute := func(phase *Run, ctx context.Context, _ bool) error { return phase.Compute(ctx) }
	return Machine{Compute: compute, SummedTile: cost.SummedTile, sharesTiles: true}
}

// A phasedRun is what a run needs for its phases.
type phasedRun struct {
	*phases
	machine Machine
	memory  formula.Memory
	runs    []*Run // by phase
	sum     columnSum
	room    []uint64 // for the temporaries on the host
	laidOut roomSize // what that was last laid out for; zero if the temporaries are elsewhere
}

// A roomSize is what decides where the temporaries lie.
type roomSize struct{ rows, columns, sumBytes int }

// Spared estimates the nanoseconds that phases would save one core, by computing the steps for each column only once.
func (r *Run) Spared() float64 {
	if r.Rows <= 1 || r.Program.Flat {
		return 0
	}
	return cost.SparedByPhases(r.program.columnCost(), r.Rows, r.Columns)
}

// ComputePhases computes all the outputs, one phase after another.
func (r *Run) ComputePhases(ctx context.Context, machine Machine) error {
	if r.phased == nil {
		r.phased = &phasedRun{phases: r.program.phases()}
		for _, phase := range r.phased.list {
			r.phased.runs = append(r.phased.runs, phase.program.newRun())
		}
	}
	p, m := r.phased, &r.phased.machine
	*m = machine
	defer func() { *m = Machine{} }()
	if err := p.place(r, m); err != nil {
		return err
	}
	for i := range p.list {
		var err error
		if phase, run := &p.list[i], p.runs[i]; phase.Sums != nil {
			err = p.sum.compute(ctx, r, m, i)
		} else {
			run.Enter(phase.Phase, &p.memory, p.ports, 0, r.Rows)
			err = m.compute(ctx, run, r.Cores, phase.Over == formula.PerElement)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *Machine) compute(ctx context.Context, r *Run, cores int, main bool) error {
	r.Cores = cores
	r.prepare()
	return m.Compute(r, ctx, main)
}

// place gives the phases the memory of the run, and finds room for their temporaries.
func (p *phasedRun) place(r *Run, m *Machine) (err error) {
	arrays, cells := grown(p.memory.Arrays, len(p.ports)), grown(p.memory.Cells, len(p.ports))
	p.memory = r.Memory
	p.memory.Arrays, p.memory.Cells = arrays, cells
	copy(arrays, r.Arrays)
	copy(cells, r.Cells)

	p.sum.plan(r, m)
	size := roomSize{r.Rows, r.Columns, p.sum.bytes}
	if m.Allocate == nil && size == p.laidOut && size != (roomSize{}) {
		return nil
	}
	var room arena
	p.layOut(&room, len(r.Cells))
	switch bytes := room.used; {
	case m.Allocate != nil:
		p.laidOut = roomSize{}
		room.Array, err = m.Allocate(bytes)
	default:
		p.laidOut, p.room = size, grown(p.room, bytes/8+1)
		room.Base = unsafe.Pointer(&p.room[0])
	}
	room.used = 0
	p.layOut(&room, len(r.Cells))
	return err
}

func (p *phasedRun) layOut(room *arena, firstTemporary int) {
	for port := firstTemporary; port < len(p.ports); port++ {
		switch size := p.ports[port].Elem.Size(); p.ports[port].Shape {
		case formula.PerRow:
			p.memory.Arrays[port] = room.take(p.memory.Rows, size)
		case formula.PerColumn:
			p.memory.Arrays[port] = room.take(p.memory.Columns, size)
		case formula.PerElement:
			p.memory.Arrays[port] = room.take(p.memory.Rows*p.memory.Columns, size)
		}
	}
	p.sum.room = room.take(p.sum.bytes, 1)
}

// An arena hands out the bytes of an array. With no array, it only counts them.
type arena struct {
	formula.Array
	used int
}

func (a *arena) take(n, size int) formula.Array {
	const alignment = 256
	a.Size = 1
	taken := a.From(a.used)
	taken.Span = operand.Span{Base: taken.Base, Offset: taken.Offset, Len: n, Size: size}
	a.used += (n*size/alignment + 1) * alignment
	return taken
}

// visitPhases binds each phase as a run would, and hands it to visit.
func (r *Run) visitPhases(visit func(phase *Run, main bool)) {
	m := onCPU()
	m.samples, m.Compute = true, func(phase *Run, _ context.Context, main bool) error {
		visit(phase, main)
		return nil
	}
	r.ComputePhases(context.Background(), m) // which cannot fail, as nothing is computed
}

// compilePhases is [Run.Compile] for a run in phases. A great many must earn their code, as a huge formula must.
func (r *Run) compilePhases() {
	if len(r.program.phases().list) <= cost.MostBoundPhases {
		r.visitPhases(func(phase *Run, _ bool) { phase.Compile() })
	}
}

// nativePhases is [Run.Native] for a run in phases.
func (r *Run) nativePhases() bool {
	var native []bool
	r.visitPhases(func(phase *Run, _ bool) {
		if phase.Rows > 0 && phase.Columns > 0 {
			native = append(native, phase.Native())
		}
	})
	return native != nil && !slices.Contains(native, false)
}
