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
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// compiled is a kernel on one device. A failure is not kept, as it may pass.
type compiled struct {
	mutex    sync.Mutex
	ready    bool
	function driver.Function
	perBlock int             // of a function: how many input elements a block takes
	eviction runtime.Cleanup // of a formula: unloads the kernel when its program is collected
}

// cached returns the kernel for a key. If it must be compiled, describe gives its source.
func cached[K *defs.Instance | codegen.Formula](d *Device, key K, describe func(*compiled) codegen.Source) (*compiled, error) {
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

// compile returns the kernel of an element-wise function or a fold.
func (d *Device) compile(in *defs.Instance) (*compiled, error) {
	return cached(d, in, func(c *compiled) codegen.Source {
		if in.Reducer != nil {
			fold := codegen.Fold{Reducer: in.Reducer}
			c.perBlock = fold.PerBlock()
			return fold
		}
		program := codegen.Program{Kernel: in.Kernel}
		c.perBlock = program.PerBlock()
		return program
	})
}

// compileFormula keeps the kernel for as long as its program is reachable.
func (d *Device) compileFormula(owner *formula.Program, f codegen.Formula) (*compiled, error) {
	return cached(d, f, func(c *compiled) codegen.Source {
		c.eviction.Stop()
		c.eviction = runtime.AddCleanup(owner, func(f codegen.Formula) {
			go d.release("Free", func() error {
				d.kernels.Delete(f)
				return c.unload(d.driver)
			})
		}, f)
		return f
	})
}

func (c *compiled) unload(d driver.Device) error {
	if c.eviction.Stop(); !c.ready {
		return nil
	}
	return d.Unload(c.function)
}

// launch enqueues the kernel of a function, given the address of each slice and the number of input elements.
func (d *Device) launch(c *compiled, s driver.Stream, addresses []driver.Pointer, count int) error {
	args := make([]uint64, 0, len(addresses)+1)
	for _, a := range addresses {
		args = append(args, uint64(a))
	}
	return d.launchBlocks(c, s, ceilDiv(count, c.perBlock), append(args, uint64(count)))
}

func (d *Device) launchBlocks(c *compiled, s driver.Stream, blocks int, args []uint64) error {
	if err := d.driver.Launch(s, c.function, blocks, args); err != nil {
		return fmt.Errorf("%w: %w", ErrLaunch, err)
	}
	return nil
}

// Compile compiles the named functions for element type T, so that their first calls do not have to.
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
	if !in.Composite() && !in.Function.TakesScalars() {
		_, err := d.compile(in)
		return err
	}
	p := programOf(in).Formula
	for _, pass := range p.Passes {
		if pass.Elements == nil {
			continue
		}
		segment := cost.OutputSegment
		if pass.Elements.Reduces() {
			segment = cost.ReducingSegment
		}
		for _, k := range p.Chain(pass.Elements).Kernels {
			if _, err := d.compileFormula(p, codegen.FormulaFor(k.Graph, segment)); err != nil {
				return err
			}
		}
	}
	return nil
}
