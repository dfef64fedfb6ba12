// Package gpu writes kernels for GPUs, at run time: PTX for CUDA, and HIP source for ROCm.
//
// A kernel takes the address of each slice, then the number of elements as a 64-bit integer.
// That of a fold takes the number of input elements, and reads those past the end as its identity.
package gpu

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// Threads is the number of threads in a block.
const Threads = 256

// FoldRows is how many rows a fold makes one of: more than on a CPU, to write less.
const FoldRows = 32

// A Source is a [Program] or a [Formula].
type Source interface {
	// Entry returns the name of the kernel.
	Entry() string
	PTX() string
	HIP() string
}

// A Program is a kernel with what a GPU needs to run it.
type Program struct {
	*ir.Kernel
	Identity float64 // of a fold
}

// Entry returns the name of the kernel.
func (p Program) Entry() string { return p.Name }

// perThread returns how many elements a thread takes, Threads apart. They are all loaded first, to
// keep the memory busy; the longer the work between loads, the more must be in flight.
func (p Program) perThread() int {
	if p.Rows > 0 {
		return 1
	}
	const light, mostNodes = 24, 800
	nodes, bytes, inFlight := len(p.Ordinary().Live()), 0, 64
	for _, in := range p.Inputs() {
		bytes += in.Elem.Size()
	}
	if nodes < light {
		inFlight = 16
	}
	count, most := 1, ir.ByWidth(p.Inputs()[0].Elem.Width(), 16, 4)
	for count*bytes < inFlight && count < most && 2*count*nodes <= mostNodes {
		count *= 2
	}
	return count
}

// ProgramOf returns the program of a kernel.
func ProgramOf(in *defs.Instance) Program {
	if r := in.Function.Reduction; r != nil && r.Combine != nil {
		return Program{ir.Fold(in.Name, in.T, FoldRows, ir.FoldColumns, r.Combine), r.Identity}
	}
	return Program{Kernel: in.Kernel}
}

// Folded returns how many of n elements are left when each so many rows become one. Zero rows leave all.
func Folded(n, rows int) int {
	if rows == 0 {
		return n
	}
	return (n + rows*ir.FoldColumns - 1) / (rows * ir.FoldColumns) * ir.FoldColumns
}

// PerBlock returns how many results a block of threads makes.
func (p Program) PerBlock() int { return Threads * p.perThread() }

// entries lists a table in C's syntax, which is PTX's too.
func entries(t ir.Table, w ir.Width) string {
	texts := make([]string, t.Len(w))
	for i := range texts {
		texts[i] = fmt.Sprintf("%#x", t.At(w, i))
	}
	return strings.Join(texts, ", ")
}

// lowered returns the kernel with all operations expanded but the native ones.
func lowered(k *ir.Kernel, native ...ir.Op) *ir.Kernel {
	return k.Rewrite("lower", func(n *ir.Node) *ir.Node {
		if n.Op == ir.OpLessEq && n.Args[0].Op == ir.OpConst && n.Width.Value(n.Args[0].Bits) <= 0 && n.Args[1].Op == ir.OpAbs {
			// ptxas 13 takes 0 ≤ |x| for true, which it is not for a NaN.
			return ir.IsNaN(ir.Float{Node: n.Args[1].Args[0]}).Not().Node
		}
		if slices.Contains(native, n.Op) {
			return nil
		}
		return ir.Expand(n)
	})
}

// expand fills in a template. In one, $0, $1 and $2 are the operands, $W the width,
// $A that of the first operand, and $N the node's shift or offset.
func expand(template string, n *ir.Node, operand func(*ir.Node) string) string {
	pairs := []string{"$W", strconv.Itoa(int(n.Width)), "$N", strconv.Itoa(n.Shift + n.Offset)}
	for i, a := range n.Args {
		pairs = append(pairs, "$"+strconv.Itoa(i), operand(a), "$A", strconv.Itoa(int(n.Args[0].Width)))
	}
	return strings.NewReplacer(pairs...).Replace(template)
}
