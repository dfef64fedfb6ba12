package x86

import (
	"fmt"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/decide"
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// unusual labels the way out of a scalar function, to its portable twin.
const unusual = Label("unusual")

// CompileScalar returns the [decide.Paths] of a kernel as a Go function of one element, whose parameters are
// the kernel's inputs and whose results are its outputs. For an input that none of those paths takes,
// or without AVX2, it jumps to the Go function that has its name and the suffix Portable.
func CompileScalar(k *ir.Kernel, pool *vector.Pool) Function {
	m := &scalar{avx2: avx2{&machine{target: scalarTarget, kernel: k, pool: pool}}}
	f := Function{Name: k.Name}
	for i, path := range decide.Paths(k) {
		if i > 0 {
			m.emit(Mark, pathLabel(i))
		}
		lowered := lowerScalar(path.Kernel)
		m.targets, m.indexes = map[*ir.Node]Label{}, nil
		for j, exit := range slices.Backward(lowered.Exits) {
			m.targets[exit] = pathLabel(path.Onward[j])
		}
		f.Frame = max(f.Frame, vector.CompileOnce(lowered, scalarTarget, m).Size)
		m.emit("RET")
	}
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
	m.emit(Mark, unusual)
	m.emit("RET", Symbol{Name: k.Name + "Portable"})
	f.Code = m.code
	ir.Dump(f.Name+".scalar", "allocate", f)
	return f
}

func pathLabel(number int) Label {
	if number == decide.Whole {
		return unusual
	}
	return Label(fmt.Sprint("path", number))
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

// An exit with Index 1 leaves if its test fails.
var (
	// opExitIf tests a mask, and opExitBelow whether an unsigned integer is below Bits.
	opExitIf    = ir.NewOp(ir.Operation{Name: "exitif", Operands: []ir.Kind{ir.KindMask}, Attributes: ir.HasIndex})
	opExitBelow = ir.NewOp(ir.Operation{Name: "exitbelow", Operands: []ir.Kind{ir.KindInt}, Attributes: ir.HasBits | ir.HasIndex})
	// These compare floats straight into the flags.
	opExitLess      = newFloatExit("exitless")
	opExitLessEq    = newFloatExit("exitlesseq")
	opExitUnordered = newFloatExit("exitunordered")
)

func newFloatExit(name string) ir.Op {
	return ir.NewOp(ir.Operation{Name: name, Operands: []ir.Kind{ir.KindFloat, ir.KindFloat}, Attributes: ir.HasIndex})
}

func lowerExit(n *ir.Node) *ir.Node {
	if n.Op != ir.OpExit {
		return nil
	}
	t := testOf(n.Args[0])
	exit, operands := ir.Attrs{Op: opExitIf}, t.Args
	if t.negated {
		exit.Index = 1
	}
	switch {
	case t.Op == ir.OpULess && t.Args[1].Op == ir.OpConst:
		exit.Op, exit.Bits, operands = opExitBelow, t.Args[1].Bits, t.Args[:1]
	case t.Op == ir.OpLess:
		exit.Op = opExitLess
	case t.Op == ir.OpLessEq:
		exit.Op = opExitLessEq
	case t.Op == ir.OpUnordered:
		exit.Op = opExitUnordered
	default:
		operands = []*ir.Node{t.Node}
	}
	return ir.BuildWith(exit, ir.KindNone, operands...)
}

// lowerScalar returns one path in the operations that the scalar machine selects.
func lowerScalar(k *ir.Kernel) *ir.Kernel {
	k = k.Rewrite("lower-exits", lowerExit)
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
