package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/devmath-go/devmath/internal/check/gofuncs"
	"github.com/devmath-go/devmath/internal/check/programs"
)

// onGPU is a test of some kernels, which takes their list.
const onGPU = `package user

import (
	"context"
	"errors"
	"testing"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/gensupport/gentest"
	"github.com/devmath-go/devmath/gpu"
)

func TestOnGPU(t *testing.T) {
	dev, err := gpu.Open()
	if errors.Is(err, gpu.ErrNoDevice) {
		t.Skip("needs a GPU:", err)
	} else if err != nil {
		t.Fatal(err)
	}
	defer dev.Close()
	for name, k := range map[string]gentest.Kernel{%s} {
		t.Run(name, func(t *testing.T) {
			k.Check(t, k.AsFormula(t, "a GPU", func(ctx context.Context, args ...expr.Arg) error { return gpu.Run(ctx, dev, k.Program, args...) }))
		})
	}
}
`

// agreeWithGo generates the code for some kernels, and runs its tests on each back end that there is.
func agreeWithGo(t *testing.T, kernels []string) {
	source, list := strings.Join(kernels, "\n"), ""
	for _, name := range regexp.MustCompile(`//devmath:kernel.*\nfunc (\w+)`).FindAllStringSubmatch(source, -1) {
		list += fmt.Sprintf("%q: devmath_%[1]s_tested(), ", name[1])
	}
	m := newModule(t, map[string]string{"kernels.go": "package user\n" + gofuncs.Prelude + source, "gpu_test.go": fmt.Sprintf(onGPU, list)})
	m.generate()
	output := m.run(nil, "test", "-vet=off", "-v")
	if passed := strings.Count(output, "--- PASS: TestDevmath_"); passed < len(kernels)*9/10 {
		t.Errorf("only %d of %d kernels had results to compare:\n%s", passed, len(kernels), output)
	}
	if strings.Contains(output, "--- SKIP: TestOnGPU") {
		t.Log("skipped on the GPU, as there is none")
	}
	m.emulateNEON()
}

func TestRandomFunctions(t *testing.T) {
	t.Parallel()
	var kernels []string
	for seed := range programs.Seeds(12) {
		kernels = append(kernels, gofuncs.Random(seed))
	}
	agreeWithGo(t, kernels)
}

// The functions of generic are many, and all take one route. The others are tried one by one.
func TestCallsOfOtherPackages(t *testing.T) {
	t.Parallel()
	const devmath = "github.com/devmath-go/devmath/"
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes}, "math/bits", devmath+"math", devmath+"num", devmath+"generic")
	if err != nil {
		t.Fatal(err)
	}
	var kernels []string
	for _, p := range loaded {
		calls := gofuncs.Calls(p.Types)
		calls = slices.DeleteFunc(calls, regexp.MustCompile(`math\.[JY]n\(`).MatchString) // which are refused
		if p.Types.Name() == "generic" {
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
			calls = calls[:min(len(calls), int(programs.Seeds(10)))]
		}
		kernels = append(kernels, calls...)
	}
	agreeWithGo(t, kernels)
}
