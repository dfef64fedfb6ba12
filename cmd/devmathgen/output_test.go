package main

import (
	"go/format"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/internal/gen/beside"
	"github.com/devmath-go/devmath/internal/gen/marks"
)

// The package in testdata has the tests of what generated code does.
func TestGeneratedCode(t *testing.T) {
	t.Parallel()
	m := newModule(t, filesIn(t, "testdata/user"))
	m.generate()
	first := filesIn(t, m.folder)
	for name, text := range first {
		if formatted, _ := format.Source([]byte(text)); strings.HasSuffix(name, ".go") && string(formatted) != text {
			t.Errorf("%s is not as gofmt would have it", name)
		}
	}
	if m.generate(); !maps.Equal(first, filesIn(t, m.folder)) {
		t.Error("a second run wrote other files")
	}
	m.run(nil, "vet")
	m.run(nil, "test")
	m.emulateNEON()
	if !everywhere() {
		return
	}

	if output, _ := m.try(nil, "test", "-race", "-run", "TestRace"); !strings.Contains(output, "DATA RACE") {
		t.Errorf("the race detector saw nothing:\n%s", output)
	}
	m.run([]string{"CGO_ENABLED=0"}, "test", "-tags", "purego")
	m.run([]string{"GOARCH=386", "CGO_ENABLED=0"}, "test")
	for _, target := range []string{"darwin/arm64", "windows/amd64", "openbsd/amd64"} {
		system, arch, _ := strings.Cut(target, "/")
		m.run([]string{"GOOS=" + system, "GOARCH=" + arch}, "build")
	}
}

const doubling = `package user

const factor = 2

//devmath:kernel
func scaled(x float32) float32 { return factor * x }
`

func TestStaleOutput(t *testing.T) {
	t.Parallel()
	m := newModule(t, map[string]string{"kernels.go": doubling})
	m.generate()
	generated := filesIn(t, m.folder)

	m.write(map[string]string{"kernels.go": strings.Replace(doubling, "= 2", "= 3", 1)})
	if output, err := m.try(nil, "test", "-vet=off"); err == nil || !strings.Contains(output, "is stale: run go generate") {
		t.Errorf("the test of stale code gave %v:\n%s", err, output)
	}

	// Now the old output does not even compile.
	m.write(map[string]string{"kernels.go": strings.NewReplacer("scaled", "other", "float32", "int8").Replace(doubling)})
	m.generate()
	m.write(map[string]string{"kernels.go": "// A comment makes no difference.\n" + doubling, "devmath_gen.go": marks.Header + "\npackage user\nfunc ("})
	m.generate()
	for name, text := range filesIn(t, m.folder) {
		if name != "kernels.go" && text != generated[name] {
			t.Errorf("%s is not as it was", name)
		}
	}

	m.write(map[string]string{"kernels.go": "package user\n"})
	m.generate()
	if left, _ := filepath.Glob(filepath.Join(m.folder, "devmath_gen*")); left != nil {
		t.Errorf("with no kernel, %v are left", left)
	}
}

// Code from another release must fail to build, with the name of this constant for its message.
func TestGuardIsDeclared(t *testing.T) {
	source, err := os.ReadFile("../../gensupport/gensupport.go")
	if err != nil || !strings.Contains(string(source), "const "+beside.Guard+" =") {
		t.Errorf("package gensupport must declare %s, and no older guard: %v", beside.Guard, err)
	}
}

func TestSliceFunctionLinksNoCompiler(t *testing.T) {
	t.Parallel()
	m := newModule(t, map[string]string{"main.go": strings.Replace(doubling, "user", "main", 1) + "func main() { scaledSlice(nil, nil) }\n"})
	m.generate()
	m.run(nil, "build", "-o", "program")
	// Only the code that fills in those packages' small tables at start-up may stay.
	ofCompiler := regexp.MustCompile(` [Tt] github.com/devmath-go/devmath/(expr|internal/(defs|fit|ir|formula|codegen|run))\b[^.]*\.(\w*)`)
	for line := range strings.Lines(m.run(nil, "tool", "nm", "program")) {
		if match := ofCompiler.FindStringSubmatch(line); match != nil && match[3] != "init" {
			t.Fatalf("the program links %s", line)
		}
	}
}
