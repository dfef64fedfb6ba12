// Package assembly prints compiled kernels as files for the Go assembler.
package assembly

import (
	"fmt"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
)

// The build constraints of the kernels. OpenBSD lets no program read its code, where x86 has its constants.
const (
	X86Constraint  = "!purego && !openbsd"
	NEONConstraint = "!purego"
)

// An Arch is a set of build targets that have the same assembly.
type Arch struct {
	Name, Constraint string
	Levels           []string // its instruction sets as package isa names them, best first
}

// Arches has them all.
var Arches = []Arch{
	{"amd64", X86Constraint, []string{"AVX512", "AVX2"}},
	{"arm64", NEONConstraint, []string{"NEON"}},
	{"other", "purego || !(amd64 && !openbsd || arm64)", nil},
}

// Lowest returns the instruction set that a machine has if it has any of the levels.
func (a Arch) Lowest() string { return a.Levels[len(a.Levels)-1] }

// File returns a whole one.
func File(header, constraint, body string) []byte {
	return []byte(header + "//go:build " + constraint + "\n\n#include \"textflag.h\"\n" + body)
}

// Data returns a read-only symbol, which is the same on every architecture.
func Data(symbol string, data ir.Table) string {
	const wordsPerLine = 4
	var text strings.Builder
	fmt.Fprintf(&text, "\n#define AT(offset, word) DATA %s+offset(SB)/8, $word", symbol)
	for i := range data.Len(ir.W64) {
		if i%wordsPerLine == 0 {
			text.WriteString("\n")
		} else {
			text.WriteString("; ")
		}
		fmt.Fprintf(&text, "AT(%d,%#x)", 8*i, data.At(ir.W64, i))
	}
	return fmt.Sprintf("%s\n#undef AT\nGLOBL %s(SB), RODATA|NOPTR, $%d\n", &text, symbol, len(data))
}
