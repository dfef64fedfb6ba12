package assembly

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/arm64"
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// NEON returns the kernels for arm64, after the macros that they need. Each is a Go function that has the
// kernel's name and the suffix NEON, and takes the address of each parameter and then an int, count.
func NEON(kernels ...*ir.Kernel) string {
	macros := Macros{}
	body := macros.NEON(kernels...)
	return "\n" + macros.String() + body
}

// Macros is a set of definitions, for the NEON instructions that the Go assembler lacks.
type Macros map[string]bool

// NEON is [NEON] for files that share their macros. It leaves those out, and adds them to the set.
func (m Macros) NEON(kernels ...*ir.Kernel) string {
	var text strings.Builder
	for _, k := range kernels {
		f := arm64.Compile(k, vector.Assembly)
		m.Add(f)
		fmt.Fprintf(&text, "\nTEXT ·%s(SB),$%d-%d\n%s", f.Name, f.Frame, 8*len(k.Params)+8, tighten.Replace(f.String()))
		if f.Pool != "" {
			text.WriteString(Data(k.Name+"<>", f.Pool))
		}
	}
	return text.String()
}

// Add adds those that a function needs.
func (m Macros) Add(f arm64.Function) {
	seen := map[*arm64.Opcode]bool{}
	for _, in := range f.Code {
		if !seen[in.Opcode] {
			seen[in.Opcode], m[in.Macro()] = true, true
		}
	}
}

func (m Macros) String() string {
	return "// Go's assembler lacks these instructions. Each is named for its result's lanes, and takes its operands in Arm's order.\n" +
		strings.Join(slices.Sorted(maps.Keys(m)), "")
}
