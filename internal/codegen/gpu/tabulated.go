package gpu

import "github.com/devmath-go/devmath/internal/ir"

// Tabulated is any function from 16 bits to 16 bits, as a look-up in a table of all its results. Each block copies
// that to its shared memory, and then stays for many steps. It is only for CUDA, as few AMD cards have the room.
//
// Its arguments are the addresses of the output, the input and the table, which all start on
// a whole vector; and the number of elements and that which all blocks take at once, both in whole steps.
type Tabulated struct{}

const (
	// TableBytes is the size of the table, and so of the shared memory that a launch must ask for.
	TableBytes = 2 << 16
	// TabulatedStep is how many elements a block takes at once.
	TabulatedStep = tabulatedThreads * tabulatedVectors * vectorBytes / 2

	// A core has room for one block, whose loads must keep the memory busy.
	tabulatedThreads, tabulatedVectors = 1024, 4
)

// Entry returns the name of the kernel.
func (Tabulated) Entry() string { return "tabulated" }

// Grid returns the launch on a GPU with so many cores, and the kernel's last argument.
func (Tabulated) Grid(cores int) (Grid, uint64) {
	return Grid{cores, tabulatedThreads}, uint64(cores * TabulatedStep)
}

func (Tabulated) write(t *thread) {
	const e, vectorLength, sweepBytes = ir.Uint16, vectorBytes / 2, tabulatedThreads * vectorBytes
	t.mostThreads = tabulatedThreads
	dst, x, table := t.argument(addressIn(global)), t.argument(addressIn(global)), t.argument(addressIn(readOnly))
	n, stride := t.argument(int64Type), t.argument(int64Type)
	column := t.multiply(t.define(int32Type, t.dialect.threadIndex, statement{}), t.int32(vectorLength))
	load := func(address value, count int) (s strip) {
		for i := range count {
			s = append(s, t.newVector(e, vectorLength, 0))
			t.loadVector(always, s[i], address, i*sweepBytes)
		}
		return s
	}
	store := func(s strip, address value) {
		for i, v := range s {
			t.storeVector(always, v, address, i*sweepBytes)
		}
	}

	results := t.launchedMemory()
	store(load(t.advance(table, e, column), TableBytes/sweepBytes), t.advance(results, e, column))
	t.barrier()

	block := t.zeroExtend(t.define(int32Type, t.dialect.blockIndex, statement{}))
	first := t.add(t.multiply(block, t.int64(TabulatedStep)), t.zeroExtend(column))
	t.while(func() value { return t.less(first, n) }, func() {
		s := load(t.advance(x, e, first), tabulatedVectors)
		for i, v := range s {
			found := make([]element, vectorLength)
			for j := range found {
				found[j] = element{t.load(always, e.Lane(), place{e, t.advance(results, e, t.elementOf(v, j)[0]), 0})}
			}
			s[i] = t.pack(e, found)
		}
		store(s, t.advance(dst, e, first))
		t.assign(always, first, t.add(first, stride))
	})
}
