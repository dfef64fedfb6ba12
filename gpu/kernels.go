package gpu

import (
	"fmt"
	"slices"
	"sync"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/device"
	"github.com/devmath-go/devmath/internal/driver"
)

var functions = sync.OnceValue(func() map[string]*defs.Function {
	byName := map[string]*defs.Function{}
	for _, f := range defs.All() {
		byName[f.Name] = f
	}
	return byName
})

// compiled is a kernel on one device. A failure is not kept, as it may pass.
type compiled struct {
	mutex sync.Mutex
	device.Program
	function driver.Function
	perBlock int // zero until it is compiled
}

func (d *Device) compile(in *defs.Instance) (*compiled, error) {
	entry, known := d.kernels.Load(in)
	if !known {
		entry, _ = d.kernels.LoadOrStore(in, &compiled{})
	}
	c := entry.(*compiled)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.perBlock == 0 {
		program := device.ProgramOf(in)
		function, err := d.driver.Compile(program)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrCompile, err)
		}
		c.Program, c.function, c.perBlock = program, function, program.PerBlock()
	}
	return c, nil
}

func (c *compiled) unload(d driver.Device) error {
	if c.perBlock == 0 {
		return nil
	}
	return d.Unload(c.function)
}

func (d *Device) launch(c *compiled, s driver.Stream, addresses []driver.Pointer, count int) error {
	args := make([]uint64, 0, len(addresses)+1)
	for _, a := range addresses {
		args = append(args, uint64(a))
	}
	blocks := ceilDiv(device.Folded(count, c.Rows), c.perBlock)
	if err := d.driver.Launch(s, c.function, blocks, append(args, uint64(count))); err != nil {
		return fmt.Errorf("%w: %w", ErrLaunch, err)
	}
	return nil
}

// Compile compiles the named functions for element type T, so that their first calls do not have to.
func Compile[T Element](dev *Device, names ...string) error {
	return dev.use("Compile", func() error {
		for _, name := range names {
			f := functions()[name]
			if f == nil || !slices.Contains(f.T.Elems, elemOf[T]()) {
				return fmt.Errorf("no function %q for %T", name, *new(T))
			}
			for _, in := range f.Instances() {
				if in.T != elemOf[T]() {
					continue
				}
				if _, err := dev.compile(in); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
