//go:build !purego && linux && !android

package native

import (
	"github.com/devmath-go/devmath/internal/codegen/arm64"
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

func targetOf(level isa.Level) *vector.Target {
	if level == isa.NEON {
		return arm64.NEON
	}
	return nil
}

func assemble(k *ir.Kernel, _ *vector.Target) (image, error) {
	f := arm64.Compile(k, vector.Native)
	code, err := arm64.Encode(f, len(f.Pool))
	return image{f.Pool, code, f.Frame}, err
}

// call jumps to the code, which returns straight to the caller.
//
//go:noescape
func call(entry uintptr, block *uint64)

// synchronize makes every core fetch the code as it was just written: arm64's
// instruction caches do not follow its data caches. The code must start a page.
//
//go:noescape
func synchronize(code []byte)
