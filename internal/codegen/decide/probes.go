package decide

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// The arguments that programs often pass. A function of many gets fewer, as all their combinations are tried.
var (
	everydayReals = []float64{0, 0.3, -0.3, 0.5, 0.9, 1, -1, 2, 2.5, -2.5, 3, -3, 40, -40, 720, -720, 1e4, -1e4, ir.Inf, -ir.Inf, ir.NaN}
	everydayParts = []float64{0, 0.3, -2.5}
	everydayInts  = []int{0, 1, -1, 2, 3}
)

// A probe holds, by parameter, the bits of each part of one everyday argument.
type probe [][]uint64

func probesOf(k *ir.Kernel) []probe {
	probes := []probe{make(probe, len(k.Params))}
	for i, p := range k.Params {
		if p.Output {
			continue
		}
		for range p.Elem.Parts() {
			var longer []probe
			for _, bits := range everydayBits(p.Elem, len(k.Inputs())) {
				for _, inputs := range probes {
					inputs = slices.Clone(inputs)
					inputs[i] = append(slices.Clone(inputs[i]), bits)
					longer = append(longer, inputs)
				}
			}
			probes = longer
		}
	}
	return probes
}

func everydayBits(e ir.Elem, inputs int) (bits []uint64) {
	if e.Kind() == ir.KindInt {
		for _, i := range everydayInts {
			bits = append(bits, uint64(i))
		}
		return bits
	}
	values := everydayReals
	if e.Parts() > 1 || inputs > 2 {
		values = everydayParts
	}
	for _, v := range values {
		bits = append(bits, e.Width().Bits(v))
	}
	return bits
}

// holds evaluates a mask.
func (p probe) holds(mask *ir.Node) bool {
	values := map[*ir.Node]uint64{}
	for _, n := range usualNodes(mask) {
		switch n.Op {
		case ir.OpConst:
			values[n] = n.Bits
		case ir.OpLoad:
			values[n] = p[n.Param][n.Offset]
		default:
			operands := make([]uint64, len(n.Args))
			for i, a := range n.Args {
				operands[i] = values[a]
			}
			values[n] = n.Eval(operands...)
		}
	}
	return values[mask] != 0
}
