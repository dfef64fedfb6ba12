//go:build cgo && linux && amd64

package peers

/*
#include <stdint.h>

static void repeatFused(void *f, uintptr_t *arrays, long n, long times) {
	((void (*)(uintptr_t *, long, long))f)(arrays, n, times);
}
*/
import "C"

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// gcc may add in any order and assume that there is no NaN, as it must to vectorize a reduction.
// Like devmath, it may not fuse a product with a sum, or estimate a quotient or a root.
const gccFlags = "-O3 -march=native -ffp-contract=off -fno-math-errno -fno-trapping-math -fassociative-math -fno-signed-zeros -ffinite-math-only"

var gccFlagsByLevel = map[isa.Level]string{
	isa.AVX512: "-mprefer-vector-width=512",
	isa.AVX2:   "-mno-avx512f -mprefer-vector-width=256",
}

// CompileFused compiles a workload with the machine's gcc, in each form that may be the fastest.
// Its error matches [ErrAbsent] if there is no gcc, or the level is not one of x86's vectors.
func CompileFused(w *workload.Workload, level isa.Level) ([]Fused, error) {
	if gccFlagsByLevel[level] == "" {
		return nil, fmt.Errorf("%w for %v", ErrAbsent, level)
	}
	if _, err := exec.LookPath("gcc"); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrAbsent, err)
	}
	text, err := source{Workload: w}.write("formula.c.tmpl")
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "fused")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)

	library := filepath.Join(folder, "formula.so")
	gcc := exec.Command("gcc", slices.Concat(strings.Fields(gccFlags), strings.Fields(gccFlagsByLevel[level]),
		[]string{"-shared", "-fPIC", "-fno-plt", "-Wl,-z,defs", "-o", library, "-x", "c", "-", "-lmvec", "-lm"})...)
	gcc.Stdin = strings.NewReader(text)
	if complaints, err := gcc.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("gcc on %s: %w\n%s", w.Title(), err, complaints)
	}
	var loops []Fused
	for _, form := range (source{Workload: w}).Forms() {
		f := symbol(library, "repeat_"+form.Form)
		if f == nil {
			return nil, fmt.Errorf("cannot load %s, which gcc made of %s", library, w.Title())
		}
		loops = append(loops, Fused{form.Form, func(d *workload.Data, times int) { repeatFused(f, d, times) }})
	}
	return loops, nil
}

func repeatFused(f unsafe.Pointer, d *workload.Data, times int) {
	var addresses []C.uintptr_t
	for _, s := range d.Slices {
		addresses = append(addresses, C.uintptr_t(hostAddress(s)))
	}
	C.repeatFused(f, &addresses[0], C.long(d.N), C.long(times))
	runtime.KeepAlive(d)
}
