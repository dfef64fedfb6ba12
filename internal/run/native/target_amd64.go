//go:build !purego && ((linux && !android) || windows)

package native

import (
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/codegen/x86"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

func targetOf(level isa.Level) *vector.Target {
	switch level {
	case isa.AVX512:
		return x86.AVX512
	case isa.AVX2:
		return x86.AVX2
	}
	return nil
}

func assemble(k *ir.Kernel, t *vector.Target) (image, error) {
	var pool vector.Pool
	f := x86.CompileNative(k, t, &pool)
	return image{pool.Data(), x86.Encode(f, len(pool.Data())), f.Frame}, nil
}

// call runs the code, with the block in R15.
//
//go:noescape
func call(entry uintptr, block *uint64)
