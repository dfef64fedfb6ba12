package main

import (
	"bytes"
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

func someKernels() []*ir.Kernel {
	kernels := programs.ForOperations()
	for seed := range programs.Seeds(24) {
		kernels = append(kernels, programs.Random(seed))
	}
	return kernels
}

// tablesOf returns the look-ups of the kernels, by the names of their tables.
func tablesOf(kernels []*ir.Kernel) map[string]*ir.Node {
	tables := map[string]*ir.Node{}
	for _, k := range kernels {
		for _, n := range k.Live() {
			if n.Op == ir.OpLookup {
				tables[n.Table.Name()] = n
			}
		}
	}
	return tables
}

func TestRandomProgramsInGo(t *testing.T) {
	t.Parallel()
	kernels, source := someKernels(), map[string]string{}
	var functions strings.Builder
	for _, k := range kernels {
		functions.WriteString(golang.Scalar(k))
	}
	for name, n := range tablesOf(kernels) {
		fmt.Fprintf(&functions, "var %s = *(*[%d]uint%d)(unsafe.Pointer(&[]byte(%q)[0]))\n", name, n.Table.Len(n.Width), n.Width, n.Table)
	}
	for _, name := range []string{"choose.go", "fma.go"} {
		helper, err := os.ReadFile("../kernels/portable/" + name)
		if err != nil {
			t.Fatal(err)
		}
		source[name] = strings.Replace(string(helper), "package portable", "package main", 1)
	}
	runPrograms(t, runtime.GOARCH, kernels, source, functions.String(), func(k *ir.Kernel) string {
		return fmt.Sprintf("for i := range %d { %s = %s(%s) }", trialLength, joined(k.Outputs(), "%s[i]"), k.Name, joined(k.Inputs(), "%s[i]"))
	})
}

func TestRandomProgramsInAssembly(t *testing.T) {
	t.Parallel()
	kernels := someKernels()
	header := "#include \"textflag.h\"\n"
	for name, n := range tablesOf(kernels) {
		header += assembly.Data("·"+name, n.Table)
	}
	test := func(t *testing.T, arch, level, text string) {
		var declarations strings.Builder
		for _, k := range kernels {
			fmt.Fprintf(&declarations, "func %s%s(%s unsafe.Pointer, count int)\n", k.Name, level, joined(k.Params, "%s"))
		}
		runPrograms(t, arch, kernels, map[string]string{"kernels.s": header + text}, declarations.String(), func(k *ir.Kernel) string {
			return fmt.Sprintf("%s%s(%s, %d)", k.Name, level, joined(k.Params, "unsafe.Pointer(&%s[0])"), trialLength)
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

// joined lists the names of parameters, each in a format.
func joined(params []ir.Param, format string) string {
	texts := make([]string, len(params))
	for i, p := range params {
		texts[i] = fmt.Sprintf(format, p.Name)
	}
	return strings.Join(texts, ", ")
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
