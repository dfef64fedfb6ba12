package tolerant

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// OrdinaryOperands returns the bits of each part of operands that take no rare path. Any input for which fixed says so keeps its bits.
func OrdinaryOperands(k *ir.Kernel, fixed func(input int) (bits uint64, is bool)) (bits []uint64, ok bool) {
	return firstOrdinary(k, fixed, 0.75, 1.5)
}

// standInsOf returns the operands that take the place of unusual ones. Zeros are the cheapest to put in.
func standInsOf(k *ir.Kernel) (bits []uint64, ok bool) {
	return firstOrdinary(k, noneFixed, 0, 0.75, 1.5, 0.7)
}

func noneFixed(int) (uint64, bool) { return 0, false }

func firstOrdinary(k *ir.Kernel, fixed func(int) (uint64, bool), candidates ...float64) (bits []uint64, ok bool) {
	ordinary := k.Ordinary()
	for _, candidate := range candidates {
		bits = nil
		for i, p := range k.Inputs() {
			part, isFixed := fixed(i)
			switch {
			case isFixed:
			case p.Elem.Kind() == ir.KindFloat:
				part = p.Elem.Format().Bits(candidate)
			default:
				part = 3
			}
			bits = append(bits, slices.Repeat([]uint64{part}, p.Elem.Parts())...)
		}
		if _, ok = ordinary.Eval(bits); ok {
			break
		}
	}
	return bits, ok
}

// A function is a kernel, with what it takes to try it on some operands.
type function struct {
	*ir.Kernel
	parts   []ir.Elem // the type of the input that each operand is a part of
	typical []uint64  // ordinary operands that no function treats apart
}

func newFunction(k *ir.Kernel) (f function, ok bool) {
	f.Kernel = k
	for _, p := range k.Inputs() {
		f.parts = append(f.parts, slices.Repeat([]ir.Elem{p.Elem}, p.Elem.Parts())...)
	}
	f.typical, ok = firstOrdinary(k, noneFixed, 0.75, 1.5, 0.7)
	return f, ok
}

// floats returns the positions of the operands that are floats.
func (f function) floats() (positions []int) {
	for i, e := range f.parts {
		if e.Kind() == ir.KindFloat {
			positions = append(positions, i)
		}
	}
	return positions
}

// with returns a copy of the operands that has a value at some positions.
func (f function) with(operands []uint64, value float64, positions ...int) []uint64 {
	operands = slices.Clone(operands)
	for _, i := range positions {
		if operands[i] = 0; f.parts[i].Kind() == ir.KindFloat {
			operands[i] = f.parts[i].Format().Bits(value)
		}
	}
	return operands
}

func isRare(k *ir.Kernel, operands []uint64) bool { return len(k.RarePathsOf(operands)) > 0 }
