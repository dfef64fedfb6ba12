// Package x86 writes AVX-512 and AVX2 kernels, through avo.
package x86

import (
	"fmt"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/buildtags"
	"github.com/mmcloughlin/avo/gotypes"
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/printer"

	"github.com/devmath-go/devmath/internal/gen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// A File is an assembly file in the making.
type File struct{ file *avo.File }

// NewFile returns an empty file.
func NewFile() *File {
	file := avo.NewFile()
	file.Constraints = buildtags.Not("purego").ToConstraints()
	file.Includes = []string{"textflag.h"}
	return &File{file}
}

// Add writes the kernel for AVX-512 and for AVX2. The signature is that of both, in Go.
func (f *File) Add(k *ir.Kernel, signature string) error {
	parsed, err := gotypes.ParseSignature(signature)
	if err != nil {
		return fmt.Errorf("%s: %w", k.Name, err)
	}
	constants := avo.NewStaticGlobal(k.Name)
	pool := &vector.Pool{}
	for _, target := range []*vector.Target{&avx512Target, &avx2Target} {
		base := &machine{target: target, kernel: k, pool: pool, function: avo.NewFunction(k.Name + target.Name)}
		base.function.SetSignature(parsed)
		var m vector.Machine = &avx2{base}
		if target == &avx512Target {
			m = &avx512{base}
		}
		base.enter(vector.Compile(k, target, m), constants.Base())
		f.file.AddSection(base.function)
	}
	if data := pool.Data(); data != "" {
		f.addData(constants, data)
	} else {
		f.addData(constants, ir.NewTable(ir.W64, 0))
	}
	return nil
}

func (f *File) addData(global *avo.Global, data ir.Table) {
	global.Attributes = attr.RODATA | attr.NOPTR
	for i := range data.Len(ir.W64) {
		if word := data.At(ir.W64, i); word != 0 {
			global.Data = append(global.Data, avo.NewDatum(8*i, operand.U64(word)))
		}
	}
	global.Size = len(data)
	f.file.AddSection(global)
}

// Bytes returns the text of the file.
func (f *File) Bytes() ([]byte, error) {
	return printer.NewGoAsm(printer.Config{Name: "go generate"}).Print(f.file)
}
