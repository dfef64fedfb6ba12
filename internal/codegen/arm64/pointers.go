package arm64

import (
	"math/bits"

	"github.com/devmath-go/devmath/internal/codegen/vector"
)

// The general-purpose registers. Up to poolBase, a vector.Scalar is the number of its own.
const (
	poolBase    = 12
	scratch     = 13
	scratch2    = 14
	tested      = 15 // not zero if the last Test found a true lane
	block       = 16 // the address of a native kernel's arguments
	farPointer  = 17 // a pointer that has no register of its own
	firstRecord = 19 // the first of those for addresses of records
	records     = 8
	farAddress  = 27 // an address whose offset no instruction can hold
)

// pointersInRegisters returns how many parameters have a register. They are the first.
func (m *machine) pointersInRegisters() int {
	return min(m.convention.Pointers(m.kernel), poolBase-int(vector.FirstPointer))
}

func (m *machine) argumentName(word int) string {
	if word == len(m.kernel.Params) {
		return "count"
	}
	return m.kernel.Params[word].Name
}

func (m *machine) loadArgument(word, r int) {
	if m.convention == vector.Native {
		m.load(moveWord, r, block, 8*word)
	} else {
		m.emit(Instruction{Opcode: loadArgument, D: r, Name: m.argumentName(word), Number: 8 * word})
	}
}

func (m *machine) storeArgument(word, r int) {
	if m.convention == vector.Native {
		m.store(moveWord, r, block, 8*word)
	} else {
		m.emit(Instruction{Opcode: storeArgument, D: r, Name: m.argumentName(word), Number: 8 * word})
	}
}

// read returns a register that holds s.
func (m *machine) read(s vector.Scalar) int {
	if s < poolBase {
		return int(s)
	}
	m.loadArgument(int(s-vector.FirstPointer), farPointer)
	return farPointer
}

// write sets s by what compute lists for the register that it is given.
func (m *machine) write(s vector.Scalar, compute func(r int)) {
	if s < poolBase {
		compute(int(s))
		return
	}
	compute(farPointer)
	m.storeArgument(int(s-vector.FirstPointer), farPointer)
}

// add sets register d to register n plus a number, whose magnitude is below 2**24.
func (m *machine) add(d, n, number int) {
	pages, rest := addPages, addNumber
	if number < 0 {
		pages, rest, number = subPages, subNumber, -number
	}
	if number >= page {
		m.emit(Instruction{Opcode: pages, D: d, N: n, Number: number &^ (page - 1)})
		n = d
	}
	m.emit(Instruction{Opcode: rest, D: d, N: n, Number: number % page})
}

func (m *machine) Prefetch(a vector.Address) { m.access(prefetch, 8, 0, m.read(a.Base), a.Offset&^7) }

func (m *machine) load(by move, r, base, offset int)  { m.access(by.load, by.size, r, base, offset) }
func (m *machine) store(by move, r, base, offset int) { m.access(by.store, by.size, r, base, offset) }

func (m *machine) access(o *Opcode, size, r, base, offset int) {
	if offset%size != 0 || offset >= page*size {
		m.add(farAddress, base, offset)
		base, offset = farAddress, 0
	}
	m.emit(Instruction{Opcode: o, D: r, N: base, Number: offset})
}

func (m *machine) Set(s vector.Scalar, n int) {
	m.emit(Instruction{Opcode: moveNumber, D: int(s), Number: n})
}

func (m *machine) Offset(dst, src vector.Scalar, n int) {
	m.write(dst, func(r int) { m.add(r, m.read(src), n) })
}

func (m *machine) AddToArgument(word, n int) {
	m.loadArgument(word, farPointer)
	m.add(farPointer, farPointer, n)
	m.storeArgument(word, farPointer)
}

func (m *machine) Load(dst vector.Scalar, from vector.Address) {
	m.write(dst, func(r int) { m.load(moveWord, r, m.read(from.Base), from.Offset) })
}

func (m *machine) Store(to vector.Address, src vector.Scalar) {
	m.store(moveWord, m.read(src), m.read(to.Base), to.Offset)
}

func (m *machine) CopyElement(size int, to, from vector.Address) {
	via := scratch2
	if size >= 4 {
		via = 0 // a vector register, none of which holds anything at this point
	}
	element := func(array vector.Scalar) int {
		m.emit(Instruction{Opcode: addShifted, D: scratch, N: m.read(array), M: int(vector.Index), Number: bits.TrailingZeros(uint(size))})
		return scratch
	}
	m.load(sizedMoves[size], via, element(from.Base), from.Offset)
	m.store(sizedMoves[size], via, element(to.Base), to.Offset)
}
