package gpu

import "github.com/devmath-go/devmath/internal/ir"

// The loops of a function end for any values, and soon. Those of a formula need not. So the host must be able to call them off.

// loops has what the loops of a kernel obey. In the zero value they obey nothing.
type loops struct {
	// If the kernel is watched, a thread may take as many operations as its fuel has left. Then it
	// takes more from the allowance, in the host's memory. Once that is negative, every loop makes one round.
	allowance, fuel value
}

// watch declares the argument that is the address of the allowance.
func (t *thread) watch(firstFuel int) {
	t.loops.allowance, t.loops.fuel = t.argument(addressIn(changing)), t.variable(t.int32(firstFuel))
}

// loop is [thread.repeat] for a loop of a kernel.
func (t *thread) loop(body func() (again value)) {
	l := &t.loops
	if l.fuel == (value{}) {
		t.repeat(body)
		return
	}
	hasFuel := func() value { return t.less(t.int32(0), l.fuel) }
	t.repeat(func() value {
		var again value
		t.repeat(func() value {
			before := t.names
			again = body()
			t.assign(always, l.fuel, t.subtract(l.fuel, t.int32(t.names-before)))
			return t.and(again, hasFuel())
		})
		t.loadInto(t.less(l.fuel, t.int32(1)), l.fuel, place{elem: ir.Int32, address: l.allowance})
		return t.and(again, hasFuel())
	})
}

// fetch writes an [ir.Fetch].
func (t *thread) fetch(n *ir.Node, index, where, address value) value {
	entry := [...]ir.Elem{ir.Uint8, ir.Uint16, ir.Uint32, ir.Uint64}[n.Shift]
	table := t.define(addressIn(readOnly), t.dialect.addressOf, statement{name: address.name})
	return t.load(where, n.Type, place{elem: entry, address: t.advance(table, entry, t.variable(index))})
}
