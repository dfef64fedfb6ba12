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
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"

	"github.com/devmath-go/devmath/bench/gokernels"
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
func CompileFused(w *workload.Workload, level isa.Level) (loops []Fused, err error) {
	text, err := source{Workload: w}.write("formula.c.tmpl")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, form := range (source{Workload: w}).Forms() {
		loops, names = append(loops, Fused{Form: form.Form}), append(names, "repeat_"+form.Form)
	}
	functions, err := compileC(text, level, "", names)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", w.Title(), err)
	}
	for i, f := range functions {
		loops[i].Repeat = func(d *workload.Data, times int) {
			var addresses []C.uintptr_t
			for _, s := range d.Slices {
				addresses = append(addresses, C.uintptr_t(hostAddress(s)))
			}
			C.repeatFused(f, &addresses[0], C.long(d.N), C.long(times))
			runtime.KeepAlive(d)
		}
	}
	return loops, nil
}

//go:embed fused/gokernels.c
var goKernels string

// CompileGoKernels returns, for each case, its function in C as each set of gcc's flags compiles it. Its errors are those of [CompileFused].
func CompileGoKernels(cases []*gokernels.Case, level isa.Level) (forms [][]func(times int), err error) {
	var names []string
	for _, c := range cases {
		names = append(names, c.Name)
	}
	forms = make([][]func(int), len(cases))
	// Three passes move a call into the branch that needs it, after which gcc gives up on the loop.
	for _, flags := range []string{"", "-funroll-loops", "-fno-tree-pre -fno-tree-sink -fno-thread-jumps"} {
		functions, err := compileC(goKernels, level, "-fopenmp-simd "+flags, names)
		if err != nil {
			return nil, err
		}
		for i, c := range cases {
			var addresses []C.uintptr_t
			for _, a := range c.Addresses {
				addresses = append(addresses, C.uintptr_t(uintptr(a)))
			}
			forms[i] = append(forms[i], func(times int) { C.repeatFused(functions[i], &addresses[0], C.long(c.N), C.long(times)) })
		}
	}
	return forms, nil
}

// compileC returns the named functions of a source.
func compileC(source string, level isa.Level, flags string, names []string) (functions []unsafe.Pointer, err error) {
	if gccFlagsByLevel[level] == "" {
		return nil, fmt.Errorf("%w for %v", ErrAbsent, level)
	}
	if _, err := exec.LookPath("gcc"); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrAbsent, err)
	}
	folder, err := os.MkdirTemp("", "fused")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)

	library := filepath.Join(folder, "formula.so")
	gcc := exec.Command("gcc", append(strings.Fields(gccFlags+" "+gccFlagsByLevel[level]+" "+flags),
		"-shared", "-fPIC", "-fno-plt", "-Wl,-z,defs", "-o", library, "-x", "c", "-", "-lmvec", "-lm")...)
	gcc.Stdin = strings.NewReader(source)
	if complaints, err := gcc.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("gcc: %w\n%s", err, complaints)
	}
	for _, name := range names {
		f := symbol(library, name)
		if f == nil {
			return nil, fmt.Errorf("cannot load %s from %s, which gcc made", name, library)
		}
		functions = append(functions, f)
	}
	return functions, nil
}
