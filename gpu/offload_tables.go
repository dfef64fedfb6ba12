package gpu

import (
	"errors"
	"slices"

	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/kernels/operand"
)

// tables is those of one run. A kernel may want any entry, so a table cannot flow to the device
// in pieces: one that is on the host is copied there whole, for as long as the run takes.
type tables struct {
	device   *Device
	resident []view
	copies   map[uintptr]driver.Pointer // by the address on the host
	borrowed []block                    // for those copies
}

// withTables makes the run's tables known to the device and the CPU alike, and computes.
func (o *offload) withTables() (err error) {
	t := &tables{device: o.device, copies: map[uintptr]driver.Pointer{}}
	defer func() {
		o.DeviceTables = nil
		for _, b := range slices.Backward(t.borrowed) {
			err = errors.Join(err, o.device.giveBack(b))
		}
	}()

	// Of tables that start in the same place, the longest comes first, and its copy serves all.
	ports := slices.Clone(o.Program.Tables())
	slices.SortFunc(ports, func(i, j int) int { return o.Arrays[j].Len*o.Arrays[j].Size - o.Arrays[i].Len*o.Arrays[i].Size })
	o.DescribeTables()
	for _, port := range ports {
		switch v, address := viewOfArray(o.Arrays[port]), o.AddressOf(port); {
		case v.Len == 0 || t.copies[address] != 0:
		case v.buffer != nil:
			t.resident, o.DeviceTables = append(t.resident, v), t
		default:
			if err := t.upload(v, address); err != nil {
				return err
			}
		}
	}
	// A table is no flow, so the job would not know that it uses a buffer.
	if t.resident != nil && o.device.queue == nil {
		if err := o.device.drainOwn(); err != nil {
			return err
		}
	}
	o.tables = t
	return o.compute()
}

func (t *tables) upload(v view, address uintptr) error {
	copied, err := t.device.borrow(v.Len * v.Size)
	if err != nil {
		return err
	}
	t.copies[address], t.borrowed = copied.address, append(t.borrowed, copied)
	onDevice := view{Span: operand.Span{Offset: uintptr(copied.address), Len: v.Len, Size: v.Size}}
	return t.device.move(flow{view: onDevice, output: true, route: resident}, t.device.flowOf(v, false))
}

// onDevice returns where a kernel finds the table that has an address for the CPU.
func (t *tables) onDevice(address uintptr) uint64 {
	if copied, onHost := t.copies[address]; onHost {
		return uint64(copied)
	}
	return uint64(address)
}

// Has and Read make it a formula.DeviceTables.
func (t *tables) Has(table uintptr) bool {
	return slices.ContainsFunc(t.resident, func(v view) bool { return v.Offset == table })
}

func (t *tables) Read(dst []byte, table uintptr, offset int) error {
	entry := view{Span: operand.Span{Offset: table + uintptr(offset), Len: len(dst), Size: 1}}
	return t.device.move(t.device.flowOf(viewOf(Host(dst)), true), flow{view: entry, route: resident})
}
