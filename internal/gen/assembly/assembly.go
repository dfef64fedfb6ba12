// Package assembly prints compiled kernels as files for the Go assembler. Each
// function returns the text of a file but for its header, which must include textflag.h.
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
