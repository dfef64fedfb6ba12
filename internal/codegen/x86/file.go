// Package x86 writes AVX-512 and AVX2 kernels, through avo.
package x86

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/printer"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// Constraint is the build constraint of the kernels. OpenBSD lets no program read its code.
const Constraint = "!purego && !openbsd"

// A File is the body of an assembly file in the making.
type File struct {
	functions avo.File
	pools     strings.Builder
}

// Add writes the kernel for AVX-512 and for AVX2. The signature is that of both, in Go.
func (f *File) Add(k *ir.Kernel, signature string) error {
	parsed, err := gotypes.ParseSignature(signature)
	if err != nil {
		return fmt.Errorf("%s: %w", k.Name, err)
	}
	pool := &vector.Pool{}
	for _, target := range []*vector.Target{&avx512Target, &avx2Target} {
		base := &machine{target: target, kernel: k, pool: pool, function: avo.NewFunction(k.Name + target.Name)}
		base.function.SetSignature(parsed)
		var m vector.Machine = &avx2{machine: base}
		if target == &avx512Target {
			m = &avx512{base}
		}
		base.enter(vector.Compile(k, target, m), operand.NewDataAddr(operand.NewStaticSymbol(k.Name), 0))
		f.functions.AddSection(base.function)
	}
	// A pool is laid out as code, since the linker aligns no data to a cache line.
	fmt.Fprintf(&f.pools, "\nTEXT %s<>(SB), NOSPLIT, $0\n\tPCALIGN $64", k.Name)
	for data, i := pool.Data(), 0; i < data.Len(ir.W64); i += 4 {
		words := []uint64{data.At(ir.W64, i), data.At(ir.W64, i+1), data.At(ir.W64, i+2), data.At(ir.W64, i+3)}
		if slices.Min(words) == slices.Max(words) {
			fmt.Fprintf(&f.pools, "\n\tALL(%#x)", words[0])
		} else {
			fmt.Fprintf(&f.pools, "\n\tROW(%#x,%#x,%#x,%#x)", words[0], words[1], words[2], words[3])
		}
	}
	f.pools.WriteString("\n\tRET\n")
	return nil
}

// Macros spell the pools.
const Macros = `
#define ROW(a, b, c, d) QUAD $a; QUAD $b; QUAD $c; QUAD $d
#define ALL(a) ROW(a, a, a, a)
`

// Text returns the file without its header. It is spelt tightly, to keep the generated text small.
func (f *File) Text() (string, error) {
	text, err := printer.NewGoAsm(printer.Config{}).Print(&f.functions)
	_, body, _ := strings.Cut(string(text), "\n")
	body = signatures.ReplaceAllString(spaces.ReplaceAllString(body, " "), "TEXT")
	return strings.NewReplacer(", ", ",", "$+", "$", "$0x0", "$0x", "\n\nTEXT", "\n\nTEXT", "\n\n", "\n").Replace(body) + f.pools.String(), err
}

var (
	spaces     = regexp.MustCompile("  +")
	signatures = regexp.MustCompile("// func .*\nTEXT")
)
