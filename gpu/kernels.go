package gpu

import (
	"fmt"
	"runtime"
	"slices"
	"sync"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
)

// compiled is a kernel on one device. A failure is not kept, as it may pass.
type compiled struct {
	mutex      sync.Mutex
	ready      bool
	function   driver.Function
	perBlock   int              // of a function: how many elements a block takes
	operations int              // of a function: about how many an element takes
	geometry   codegen.Geometry // of a formula
	eviction   runtime.Cleanup  // of a formula: unloads the kernel when its program is collected
}

// cached returns the kernel for a key. If it must be compiled, describe gives its source.
func cached[K codegen.Program | codegen.Formula | codegen.Scan | codegen.ScanTree | codegen.Tabulated](d *Device, key K, describe func(*compiled) codegen.Source) (*compiled, error) {
	entry, known := d.kernels.Load(key)
	if !known {
		entry, _ = d.kernels.LoadOrStore(key, &compiled{})
	}
	c := entry.(*compiled)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.ready {
		function, err := d.driver.Compile(describe(c))
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrCompile, err)
		}
		c.function, c.ready = function, true
	}
	return c, nil
}

// compile returns the kernel of an element-wise function. Only an unaligned one takes slices that start anywhere.
func (d *Device) compile(in *defs.Instance, unaligned bool) (*compiled, error) {
	program := codegen.Program{Kernel: in.Kernel, Unaligned: unaligned}
	return cached(d, program, func(c *compiled) codegen.Source {
		c.perBlock, c.operations = program.PerBlock(), program.Operations()
		return program
	})
}

// compileFormula keeps the kernel for as long as its program is reachable.
func (d *Device) compileFormula(owner *formula.Program, f codegen.Formula) (*compiled, error) {
	return cached(d, f, func(c *compiled) codegen.Source {
		c.eviction.Stop()
		card := d.card // and not a stream, which the cleanup would keep alive
		c.eviction = runtime.AddCleanup(owner, func(f codegen.Formula) {
			go card.release("Free", func() error {
				card.kernels.Delete(f)
				return c.unload(card.driver)
			})
		}, f)
		c.geometry = f.Geometry()
		return f
	})
}

func (c *compiled) unload(d driver.Device) error {
	if c.eviction.Stop(); !c.ready {
		return nil
	}
	return d.Unload(c.function)
}

// launch enqueues the kernel of a function, given the address of each slice and the number of elements.
func (d *Device) launch(c *compiled, s driver.Stream, addresses []driver.Pointer, count int) error {
	args := make([]uint64, 0, len(addresses)+1)
	for _, a := range addresses {
		args = append(args, uint64(a))
	}
	return d.launchBlocks(c, s, codegen.Grid{Blocks: ceilDiv(count, c.perBlock), Threads: codegen.Threads}, append(args, uint64(count)))
}

// launchFormula enqueues the kernel of a formula on n elements in rows or segments of a length, given the arguments for its ports.
func (d *Device) launchFormula(c *compiled, s driver.Stream, args []uint64, n, length int) error {
	grid, sizes := c.geometry.Grid(n, length)
	return d.launchBlocks(c, s, grid, append(args, sizes[:]...))
}

func (d *Device) launchBlocks(c *compiled, s driver.Stream, grid codegen.Grid, args []uint64) error {
	if err := d.driver.Launch(s, c.function, grid, args); err != nil {
		return fmt.Errorf("%w: %w", ErrLaunch, err)
	}
	return nil
}

// Compile compiles the named functions for element type T, so that their first calls do not have to.
// A slice of a buffer that does not start on a multiple of 16 bytes may need a further kernel.
func Compile[T Element](dev *Device, names ...string) error {
	return dev.use("Compile", func() error {
		for _, name := range names {
			f := defs.Named(name)
			if f == nil || !slices.Contains(f.T.Elems, formula.ElemOf[T]()) {
				return fmt.Errorf("no function %q for %T", name, *new(T))
			}
			for _, in := range f.Instances() {
				if in.T != formula.ElemOf[T]() {
					continue
				}
				if err := dev.prepare(in); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// prepare compiles what a call of the instance runs.
func (d *Device) prepare(in *defs.Instance) error {
	if in.Scans() {
		_, err := d.compileLongScan(in.T)
		return err
	}
	if in.Function.Reduction == nil && !in.Function.TakesScalars() {
		_, err := d.compile(in, false)
		return err
	}
	return d.prepareFormula(programOf(in).Formula, codegen.VectorLength(in.T.Size()))
}

// prepareFormula compiles the kernels of a program for a lone row of any length, in arrays that allow a vector.
func (d *Device) prepareFormula(p *formula.Program, vector int) (err error) {
	prepare := func(owner *formula.Program, g *formula.Graph, fit codegen.Fit) {
		if g == nil {
			return
		}
		for _, k := range owner.Chain(g).Kernels {
			if err == nil {
				_, err = d.compileFormula(owner, codegen.Formula{Graph: k.Graph, Fit: fit})
			}
		}
	}
	prepare(p, p.Body, codegen.Fit{Vector: vector})
	for i, queued := range p.QueuedPasses() {
		prepare(p, p.Passes[i].Elements, codegen.Fit{Vector: vector})
		if queued.Elements != nil && err == nil {
			_, err = d.compileFormula(p, queuedKernel(p, queued.Elements, codegen.Fit{Vector: vector}))
		}
		prepare(p, queued.Scalars, codegen.RowsOf(1, 1))
		for _, r := range reductionsOf(queued.Elements) {
			fold := programOf(r.Instance).Formula
			prepare(fold, fold.Body, codegen.Fit{Vector: codegen.VectorLength(r.Elem.Size())})
		}
	}
	return err
}
