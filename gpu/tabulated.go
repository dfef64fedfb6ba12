package gpu

import (
	"errors"
	"runtime"
	"sync"
	"unsafe"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A 16-bit element crosses the memory in the time of about 30 instructions, which is too few for most functions.
// But one argument has only 65,536 values. So a long call looks its results up, in a table that the function's own kernel has filled.

// resultTables has those tables, which stay on the device until it is closed.
type resultTables struct {
	mutex sync.Mutex
	of    map[*defs.Instance]driver.Pointer
}

func (t *resultTables) close(d driver.Device) (err error) {
	for _, table := range t.of {
		err = errors.Join(err, d.Free(table))
	}
	return err
}

// worthTabulating reports whether a call should use a table, if its arrays start on whole vectors.
func (d *Device) worthTabulating(kernel *compiled, flows []flow) bool {
	if len(flows) != 2 || d.sharedBytes < codegen.TableBytes {
		return false
	}
	dst, x := &flows[0], &flows[1]
	return dst.route == resident && x.route == resident && dst.Size == 2 && x.Size == 2 && cost.WorthTabulating(x.Len, kernel.operations)
}

// runTabulated is the rest of such a call. The function's own kernel takes what does not fill a step.
func (d *Device) runTabulated(in *defs.Instance, own *compiled, flows []flow) error {
	table, err := d.resultTable(in, own)
	if err != nil {
		return err
	}
	lookUp, err := cached(d, codegen.Tabulated{}, func(*compiled) codegen.Source { return codegen.Tabulated{} })
	if err != nil {
		return err
	}
	grid, stride := codegen.Tabulated{}.Grid(d.cores)
	return d.run(job{n: flows[0].Len, flows: flows, enqueue: func(s driver.Stream, at []driver.Pointer, count int) error {
		whole := count - count%codegen.TabulatedStep
		err := d.launchBlocks(lookUp, s, grid, []uint64{uint64(at[0]), uint64(at[1]), uint64(table), uint64(whole), stride})
		if err != nil || whole == count {
			return err
		}
		done := driver.Pointer(2 * whole)
		return d.launch(own, s, []driver.Pointer{at[0] + done, at[1] + done}, count-whole)
	}})
}

func (d *Device) resultTable(in *defs.Instance, own *compiled) (driver.Pointer, error) {
	t := &d.resultTables
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if table, known := t.of[in]; known {
		return table, nil
	}
	table, err := d.driver.Alloc(codegen.TableBytes)
	if err != nil {
		return 0, err
	}
	if err := d.fillTable(table, own); err != nil {
		return 0, errors.Join(err, d.driver.Free(table))
	}
	if t.of == nil {
		t.of = map[*defs.Instance]driver.Pointer{}
	}
	t.of[in] = table
	return table, nil
}

// fillTable waits for the results on a stream of its own, as any stream may use them next.
func (d *Device) fillTable(table driver.Pointer, own *compiled) error {
	every := make([]uint16, codegen.TableBytes/2)
	for i := range every {
		every[i] = uint16(i)
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&every[0])
	s, err := d.driver.NewStream()
	if err != nil {
		return err
	}
	return errors.Join(
		d.driver.Copy(s, table, driver.Pointer(unsafe.Pointer(&every[0])), codegen.TableBytes),
		d.launch(own, s, []driver.Pointer{table, table}, len(every)),
		d.driver.Wait(s), d.driver.DestroyStream(s))
}
