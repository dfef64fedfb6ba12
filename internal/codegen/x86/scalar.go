package x86

import (
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// unusual labels the way out of a scalar function, to its portable twin.
const unusual = Label("unusual")

// CompileScalar returns the ordinary path of a kernel as a Go function of one element, whose
// parameters are the kernel's inputs and whose results are its outputs. For an input that needs a
// rare path, or without AVX2, it jumps to the Go function that has its name and the suffix Portable.
func CompileScalar(k *ir.Kernel, pool *vector.Pool) Function {
	m := &scalar{avx2: avx2{&machine{target: scalarTarget, kernel: k, pool: pool}}}
	f := Function{Name: k.Name, Frame: vector.CompileOnce(lowerScalar(k), scalarTarget, m).Size}
	body := m.code
	for i := range body {
		body[i].Mnemonic = lowLaneOnly(body[i].Mnemonic)
	}

	// Testing the level here, and not in Go, lets a caller inline its way right to this function.
	m.code = nil
	m.emit("MOVQ", Symbol{Name: "Level"}, scratch)
	m.emit("CMPB", Memory{Base: scratch}, Byte(isa.Generic))
	m.emit("JE", unusual)
	m.emit("LEAQ", Symbol{Name: k.Name, Local: true}, poolBase)
	if f.Frame > 0 {
		m.emit("LEAQ", Memory{Base: stackPointer}, scalars[vector.FramePointer])
	}
	m.code = append(m.code, body...)
	m.emit("RET")
	m.emit(Mark, unusual)
	m.emit("RET", Symbol{Name: k.Name + "Portable"})
	f.Code = m.code
	ir.Dump(f.Name+".scalar", "allocate", f)
	return f
}

// lowLaneOnly returns the scalar form of arithmetic, which a subnormal in another lane cannot slow.
func lowLaneOnly(name Mnemonic) Mnemonic {
	stem, suffix := string(name[:len(name)-2]), string(name[len(name)-2:])
	fused := strings.HasPrefix(stem, "VF")
	plain := slices.Contains([]string{"VADD", "VSUB", "VMUL", "VDIV", "VSQRT", "VROUND", "VMIN", "VMAX", "VCMP"}, stem)
	if (fused || plain) && (suffix == "PS" || suffix == "PD") {
		return Mnemonic(stem + "S" + suffix[1:])
	}
	return name
}

var scalarTarget = &vector.Target{Bytes: 16, Vectors: 16}

var (
	// opExitIf leaves if its operand is true, and opExitAtLeast if that is at least Bits, as an unsigned integer.
	opExitIf      = ir.NewOp(ir.Operation{Name: "exitif", Operands: []ir.Kind{ir.KindMask}})
	opExitAtLeast = ir.NewOp(ir.Operation{Name: "exitatleast", Operands: []ir.Kind{ir.KindInt}, Attributes: ir.HasBits})
)

// lowerScalar returns the ordinary path of k, in the operations that the scalar machine selects.
func lowerScalar(k *ir.Kernel) *ir.Kernel {
	k = k.Renamed(k.Name+".scalar").Ordinary().Rewrite("lower-exits", func(n *ir.Node) *ir.Node {
		if n.Op != ir.OpExit {
			return nil
		}
		if t := testOf(n.Args[0]); t.negated && t.Op == ir.OpULess && t.Args[1].Op == ir.OpConst {
			return ir.BuildWith(ir.Attrs{Op: opExitAtLeast, Bits: t.Args[1].Bits}, ir.KindNone, t.Args[0])
		}
		return ir.Build(opExitIf, ir.KindNone, n.Args[0])
	})
	k = k.Rewrite("lower", func(n *ir.Node) *ir.Node {
		if n.Op == ir.OpLookup {
			return nil
		}
		return lowerAVX2(n)
	})
	// One lane needs no broadcast, so any constant can be an operand in memory.
	return k.DropBitcasts().Rewrite("pool-constants", func(n *ir.Node) *ir.Node {
		if n.Op == ir.OpConst {
			return vector.Constant(n, ir.NewTable(n.Width, n.Bits))
		}
		return nil
	})
}
