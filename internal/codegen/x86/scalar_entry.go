package x86

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/gotypes"
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// unusual labels the way out of a scalar function, to its portable twin.
const unusual = "unusual"

// AddScalar writes the ordinary path of the kernel as a function of one element, for package scalar.
// The signature names its parameters and results as the kernel does. For an input that needs
// a rare path, or without AVX2, it jumps to the Go function of its name and the suffix Portable.
func (f *File) AddScalar(k *ir.Kernel, signature string) error {
	parsed, err := gotypes.ParseSignature(signature)
	if err != nil {
		return fmt.Errorf("%s: %w", k.Name, err)
	}
	base := &machine{target: &scalarTarget, kernel: k, pool: &vector.Pool{}, function: avo.NewFunction(k.Name)}
	base.function.SetSignature(parsed)
	base.function.Attributes = attr.NOSPLIT

	m := &scalar{avx2: avx2{machine: base}, signature: parsed}
	m.enter(vector.CompileStraight(lowerScalar(k), &scalarTarget, m))
	m.confineArithmetic()
	m.emit("RET")
	m.Label(unusual)
	m.emit("RET", global(k.Name+"Portable"))
	f.functions.AddSection(m.function)

	// A bit operation reads a whole register's worth, even of the last constant.
	f.pools.WriteString(vector.Data(k.Name+"<>", m.pool.Data()+ir.NewTable(ir.W64, 0, 0)))
	return nil
}

// enter puts the prologue before the code written so far. Testing the level
// here, and not in Go, lets a caller inline its way right to this function.
func (m *scalar) enter(frameSize int) {
	body := m.function.Nodes
	m.function.Nodes = nil
	m.emit("MOVQ", global("Level"), scratch)
	m.emit("CMPB", operand.Mem{Base: scratch}, operand.U8(isa.Generic))
	m.emit("JE", operand.LabelRef(unusual))
	m.emit("LEAQ", operand.NewDataAddr(operand.NewStaticSymbol(m.kernel.Name), 0), poolBase)
	if frameSize > 0 {
		m.emit("LEAQ", m.function.AllocLocal(frameSize), scalars[vector.Frame])
	}
	m.function.Nodes = slices.Concat(m.function.Nodes, body)
}

func global(name string) operand.Mem {
	return operand.NewDataAddr(operand.Symbol{Name: "·" + name}, 0)
}
