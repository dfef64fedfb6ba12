package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/codegen/golang"
	"github.com/devmath-go/devmath/internal/gen/assembly"
	"github.com/devmath-go/devmath/internal/gen/output"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

// These tests write random programs as the generator would, build them with the Go tools, and compare
// what they compute with the interpreter. Package native takes many more through the same back ends.

const trialLength = 149

// driver reads a kernel's slices from standard input, and writes them back once it has run.
const driver = `package main

import ("io"; "math"; "os"; "unsafe"; "github.com/devmath-go/devmath/num")

var _, _ = math.Pi, num.ToZero

func read[T any](n int) []T {
	s := make([]T, n)
	io.ReadFull(os.Stdin, bytesOf(s))
	return s
}

func bytesOf[T any](s []T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), len(s)*int(unsafe.Sizeof(s[0]))) }
`

func someKernels(t *testing.T) ([]*ir.Kernel, []output.Table) {
	kernels := programs.ForOperations()
	for seed := range programs.Seeds(24) {
		kernels = append(kernels, programs.Random(seed))
	}
	tables, err := output.TablesOf(kernels)
	if err != nil {
		t.Fatal(err)
	}
	return kernels, tables
}

func TestRandomProgramsInGo(t *testing.T) {
	t.Parallel()
	kernels, tables := someKernels(t)
	var functions strings.Builder
	for _, k := range kernels {
		functions.WriteString(golang.Scalar(k))
	}
	g := &generator{files: output.Files{}}
	g.source("tables.go", "tables", tables)
	for _, name := range []string{"choose.go", "fma32.go", "fma64_other.go", "integer.go"} {
		helper, err := os.ReadFile("../kernels/portable/" + name)
		g.files[name], g.err = helper, errors.Join(g.err, err)
	}
	if g.err != nil {
		t.Fatal(g.err)
	}
	source := map[string]string{}
	for name, text := range g.files {
		source[name] = strings.Replace(string(text), "package portable", "package main", 1)
	}
	runPrograms(t, runtime.GOARCH, kernels, source, functions.String(), func(k *ir.Kernel) string {
		return fmt.Sprintf("for i := range %d { %s = %s(%s) }", trialLength, list(k.Outputs(), "$name[i]"), k.Name, list(k.Inputs(), "$name[i]"))
	})
}

func TestRandomProgramsInAssembly(t *testing.T) {
	t.Parallel()
	kernels, tables := someKernels(t)
	test := func(t *testing.T, arch, level, text string) {
		var declarations strings.Builder
		for _, k := range kernels {
			fmt.Fprintf(&declarations, "func %s%s(%s unsafe.Pointer, count int)\n", k.Name, level, list(k.Params, "$name"))
		}
		runPrograms(t, arch, kernels, map[string]string{"kernels.s": string(assembly.File(header, arch, text+output.GatheredData(tables)))}, declarations.String(), func(k *ir.Kernel) string {
			return fmt.Sprintf("%s%s(%s, %d)", k.Name, level, list(k.Params, "unsafe.Pointer(&$name[0])"), trialLength)
		})
	}
	for _, level := range isa.Available() {
		if level != isa.AVX2 && level != isa.AVX512 {
			continue
		}
		t.Run(level.String(), func(t *testing.T) {
			text, err := assembly.X86(kernels...)
			if err != nil {
				t.Fatal(err)
			}
			test(t, "amd64", strings.ToUpper(level.String()), text)
		})
	}
	t.Run("neon", func(t *testing.T) {
		if _, err := exec.LookPath("qemu-aarch64"); err != nil && runtime.GOARCH != "arm64" {
			t.Skip("NEON needs an arm64 machine or qemu-aarch64")
		}
		test(t, "arm64", "NEON", assembly.NEON(kernels...))
	})
}

// runPrograms builds and runs a command that makes a call for each kernel, and checks its results.
func runPrograms(t *testing.T, arch string, kernels []*ir.Kernel, files map[string]string, declarations string, call func(*ir.Kernel) string) {
	var input bytes.Buffer
	var trials []*programs.Trial
	var calls strings.Builder
	for _, k := range kernels {
		trial := programs.NewTrial(k, trialLength)
		trials = append(trials, trial)
		calls.WriteString("func init() {\n")
		for i, p := range k.Params {
			input.Write(trial.Args[i].Bytes)
			fmt.Fprintf(&calls, "%s := read[%s](%d)\ndefer os.Stdout.Write(bytesOf(%[1]s))\n", p.Name, p.Elem, trialLength)
		}
		calls.WriteString(call(k) + "\n}\n")
	}

	root, _ := filepath.Abs("../..")
	folder := t.TempDir()
	source := map[string]string{
		"main.go": driver + declarations + calls.String() + "func main() {}\n",
		"go.mod":  "module programs\ngo 1.26.0\n", "go.work": fmt.Sprintf("go 1.26.0\nuse .\nuse %q\n", root),
	}
	maps.Copy(source, files)
	for name, text := range source {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command("go", "run", ".")
	if arch != runtime.GOARCH {
		cmd = exec.Command("go", "run", "-exec", "qemu-aarch64", ".")
	}
	var messages bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = folder, append(os.Environ(), "GOARCH="+arch), &input, &messages
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %.2000s", err, &messages)
	}

	for _, trial := range trials {
		// Deferred calls have written the slices last to first.
		for i := len(trial.Args) - 1; i >= 0; i-- {
			output = output[copy(trial.Args[i].Bytes, output):]
		}
		if err := trial.Check(); err != nil {
			t.Error(err)
		}
	}
}
