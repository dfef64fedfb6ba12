// Package assembly prints compiled kernels as files for the Go assembler.
package assembly

import (
	"fmt"
	"regexp"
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

// label matches a line that has one.
var label = regexp.MustCompile(`\n\w+:\n`)

// File returns a whole one. A blank line sets off each label, which takes far less room than indenting all else.
func File(header, constraint, body string) []byte {
	body = strings.ReplaceAll(label.ReplaceAllString(body, "\n$0"), "\n\t", "\n")
	if strings.Contains(body, defineSymbol) {
		body = dataMacros + body
	}
	return []byte(header + "//go:build " + constraint + "\n\n#include \"textflag.h\"\n" + body)
}

// dataMacros spell 8 or 32 bytes of the symbol that defineSymbol names. Most of NEON's constants are a word twice.
const (
	defineSymbol = "\n#define SYMBOL "
	dataMacros   = `
#define ONE(at,a) DATA SYMBOL+at(SB)/8,$a
#define FOUR(at,a,b,c,d) ONE(at,a); ONE(at+8,b); ONE(at+16,c); ONE(at+24,d)
#define PAIRS(at,a,b) FOUR(at,a,a,b,b)
`
)

// Data returns a read-only symbol, which is the same on every architecture.
func Data(symbol string, data ir.Table) string {
	var text strings.Builder
	text.WriteString(defineSymbol + symbol + "\n")
	i, words := 0, data.Len(ir.W64)
	for ; i+4 <= words; i += 4 {
		a, b, c, d := data.At(ir.W64, i), data.At(ir.W64, i+1), data.At(ir.W64, i+2), data.At(ir.W64, i+3)
		if a == b && c == d {
			fmt.Fprintf(&text, "PAIRS(%d,%#x,%#x)\n", 8*i, a, c)
		} else {
			fmt.Fprintf(&text, "FOUR(%d,%#x,%#x,%#x,%#x)\n", 8*i, a, b, c, d)
		}
	}
	for ; i < words; i++ {
		fmt.Fprintf(&text, "ONE(%d,%#x)\n", 8*i, data.At(ir.W64, i))
	}
	return fmt.Sprintf("%sGLOBL SYMBOL(SB),RODATA|NOPTR,$%d\n#undef SYMBOL\n", &text, len(data))
}
