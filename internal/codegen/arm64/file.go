// Package arm64 writes arm64 kernels.
package arm64

import (
	"bytes"
	"fmt"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// A File is the body of an assembly file in the making.
type File struct{ bytes.Buffer }

// Add writes the kernel.
func (f *File) Add(k *ir.Kernel) {
	m := &machine{kernel: k}
	frameSize := vector.Compile(k, &target, m).Size
	const linkArea = 16 // the return address, and padding that keeps the frame aligned
	if frameSize > 0 {
		frameSize += linkArea
	}
	fmt.Fprintf(f, "\nTEXT ·%sNEON(SB), $%d-%d\n", k.Name, frameSize, 8*len(k.Params)+8)
	for i, p := range k.Params {
		fmt.Fprintf(f, "\tMOVD %s+%d(FP), %s\n", p.Name, 8*i, scalar(vector.Pointer+vector.Scalar(i)))
	}
	fmt.Fprintf(f, "\tMOVD count+%d(FP), %s\n", 8*len(k.Params), scalar(vector.Count))
	if frameSize > 0 {
		fmt.Fprintf(f, "\tADD $%d, RSP, %s\n", linkArea, scalar(vector.Frame))
	}
	if m.pool.Data() != "" {
		fmt.Fprintf(f, "\tMOVD $%s<>(SB), %s\n", k.Name, poolBase)
	}
	f.Write(m.code.Bytes())
	f.Write(m.aside.Bytes())
	if m.pool.Data() != "" {
		f.WriteString(vector.Data(k.Name+"<>", m.pool.Data()))
	}
}
