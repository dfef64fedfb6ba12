package gpu

import (
	"slices"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/kernels/operand"
)

// A graphJob takes each of its pieces through the kernels of a graph.
type graphJob struct {
	job
	memory *formula.Memory
	unit   int // the elements in each of the job's n
	chain  *formula.Chain
	flowOf map[int]int // by port; one that has none is a cell of the memory
	// late has the outputs that reach their arrays only after the last kernel.
	late    []struct{ from, to int }
	tables  *tables
	watched bool // see offload_watch.go
	// scanTotals is the flow in which scans keep the totals of segments, if rows have several.
	scanTotals int
}

// addFlows gives the job a flow for each array of a graph, and for each temporary between its kernels.
// The function fit adapts one to what the job counts in.
func (o *offload) addFlows(j *graphJob, g *formula.Graph, fit func(f *flow, port int, shape formula.Shape)) {
	j.chain, j.flowOf = o.Program.Chain(g), map[int]int{}
	if j.tables, j.watched = o.tables, o.watches(j, g); j.watched {
		j.largest = longestWatched(j.unit)
	}
	add := func(port int, f flow) {
		fit(&f, port, j.chain.Ports[port].Shape)
		j.flowOf[port], j.flows = len(j.flows), append(j.flows, f)
	}
	addScratch := func(port int) {
		add(port, flow{view: view{Span: operand.Span{Size: j.chain.Ports[port].Elem.Size()}}, route: scratch})
	}

	for i, port := range g.Used() {
		if g.Ports[port].Shape == formula.Uniform {
			continue
		}
		if g.Ports[port].Position {
			// Its values count up as the addresses of an array of bytes do.
			add(port, flow{view: view{Span: operand.Span{Offset: uintptr(j.memory.Arrays[port].First), Size: 1}}, route: resident})
			continue
		}
		f := o.device.flowOf(viewOfArray(j.memory.Arrays[port]), i < len(g.Outputs))
		inPlace := o.InPlace && g.Ports[port].Output
		if inPlace && o.resumable {
			f.route = staged // which writes a piece only once it has succeeded
		}
		add(port, f)
		// An early kernel must not overwrite what a later one reads. On other routes, the input has a copy of its own.
		if f.route == resident && (inPlace && len(j.chain.Kernels) > 1 || j.watched && g.Ports[port].Output) {
			j.late = append(j.late, struct{ from, to int }{len(j.flows), j.flowOf[port]})
			addScratch(port)
		}
	}
	for port := len(g.Ports); port < len(j.chain.Ports); port++ {
		addScratch(port)
	}
}

// compile sets the job's enqueuer, for rows or segments of the given length.
func (o *offload) compile(j *graphJob, fit codegen.Fit, length int) error {
	kernels := j.chain.Kernels
	code, scans := make([]*compiled, len(kernels)), make([]enqueuer, len(kernels))
	fit.Strided = fit.Columns > 0 && j.isStrided()
	for i, k := range kernels {
		err := o.ctx.Err()
		if err == nil && k.Graph.Scans() {
			scans[i], err = o.compileScanLink(j, k)
		} else if err == nil {
			code[i], err = o.device.compileFormula(o.Program, codegen.Formula{Graph: k.Graph, Fit: fit, Watched: j.watched && k.Graph.HasLoop()})
		}
		if err != nil {
			return err
		}
	}
	launch := func(s driver.Stream, at []driver.Pointer, count int, allowance uint64) error {
		for i, k := range kernels {
			if err := o.ctx.Err(); err != nil {
				return err
			}
			if scans[i] != nil {
				if err := scans[i](s, at, count); err != nil {
					return err
				}
				continue
			}
			args := j.arguments(k, at)
			if fit.Strided {
				args = append(args, j.strides(k)...)
			}
			if j.watched && k.Graph.HasLoop() {
				args = append(args, allowance)
			}
			if err := o.device.launchFormula(code[i], s, args, count*j.unit, length); err != nil {
				return err
			}
		}
		return nil
	}
	j.enqueue = func(s driver.Stream, at []driver.Pointer, count int) (err error) {
		if j.watched {
			err = o.watching(s, func(allowance uint64) error { return launch(s, at, count, allowance) })
		} else {
			err = launch(s, at, count, 0)
		}
		if err != nil {
			return err
		}
		for _, late := range j.late {
			f := j.flows[late.to]
			stretches, length := f.stretches(count)
			for i := range stretches {
				to, from := at[late.to]+driver.Pointer(i*f.stride*f.Size), at[late.from]+driver.Pointer(i*length*f.Size)
				if err := o.device.driver.Copy(s, to, from, length*f.Size); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return nil
}

// vector returns how many elements a kernel may load at once, if there are so many rows.
func (j *graphJob) vector(rows int) int {
	var arrays alignment
	multiple := 0 // of the vector: what lies between the starts of any two rows
	for port, flow := range j.flowOf {
		if p, f := &j.chain.Ports[port], &j.flows[flow]; p.Shape >= formula.PerColumn && !p.Position {
			if arrays.addFlow(f); rows > 1 && f.route == resident {
				multiple |= f.stride
			}
		}
	}
	if rows > 1 {
		multiple |= j.unit
	}
	return arrays.vector(multiple)
}

// isStrided reports whether a kernel meets an array with gaps between its rows.
func (j *graphJob) isStrided() bool {
	return slices.ContainsFunc(j.flows, func(f flow) bool { return f.route == resident && f.stride != 0 })
}

// strides returns that of each of a kernel's arrays that has a value for each element.
func (j *graphJob) strides(k formula.Kernel) (strides []uint64) {
	for _, port := range k.Ports {
		if p := j.chain.Ports[port]; p.Shape != formula.PerElement || p.Position {
			continue
		}
		if f := j.flows[j.flowOf[port]]; f.route == resident && f.stride != 0 {
			strides = append(strides, uint64(f.stride))
		} else {
			strides = append(strides, uint64(j.unit))
		}
	}
	return strides
}

// arguments returns the address or the cell of each of a kernel's ports.
func (j *graphJob) arguments(k formula.Kernel, at []driver.Pointer) []uint64 {
	args := make([]uint64, 0, len(k.Ports))
	for _, port := range k.Ports {
		if flow, isArray := j.flowOf[port]; isArray {
			args = append(args, uint64(at[flow]))
		} else if j.chain.Ports[port].OfTable == formula.TableAddress {
			args = append(args, j.tables.onDevice(j.memory.Cells[port].Address()))
		} else {
			args = j.memory.Cells[port].AppendWords(args, j.chain.Ports[port].Elem)
		}
	}
	return args
}
