package assembly

import (
	"fmt"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/arm64"
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// NEON returns the kernels for arm64. Each is a Go function that has the kernel's name
// and the suffix NEON, and takes the address of each parameter and then an int, count.
func NEON(kernels ...*ir.Kernel) string {
	var text strings.Builder
	for _, k := range kernels {
		f := arm64.Compile(k, vector.Assembly)
		fmt.Fprintf(&text, "\nTEXT ·%s(SB), $%d-%d\n%v", f.Name, f.Frame, 8*len(k.Params)+8, f)
		if f.Pool != "" {
			text.WriteString(Data(k.Name+"<>", f.Pool))
		}
	}
	return text.String()
}
