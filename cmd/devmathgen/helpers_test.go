package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// A module is a user's, in a folder outside the checkout.
type module struct {
	*testing.T
	folder string
}

// newModule returns one that has the given files. With go test's flag -artifacts, it is kept.
func newModule(t *testing.T, files map[string]string) module {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	root, _ := filepath.Abs("../..")
	m := module{t, t.ArtifactDir()}
	m.write(map[string]string{"go.mod": "module user\ngo 1.26.0\n", "go.work": fmt.Sprintf("go 1.26.0\nuse .\nuse %q\n", root)})
	m.write(files)
	return m
}

func (m module) write(files map[string]string) {
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(m.folder, name), []byte(text), 0o666); err != nil {
			m.Fatal(err)
		}
	}
}

// filesIn returns those of a folder, by name.
func filesIn(t *testing.T, folder string) map[string]string {
	entries, err := os.ReadDir(folder)
	files := map[string]string{}
	for _, e := range entries {
		if text, err := os.ReadFile(filepath.Join(folder, e.Name())); err == nil {
			files[e.Name()] = string(text)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func (m module) generate() {
	m.Helper()
	if _, err := generate(m.folder); err != nil {
		m.Fatal(err)
	}
}

// refusal returns the error of the tool, which must have changed nothing.
func (m module) refusal() string {
	m.Helper()
	before := filesIn(m.T, m.folder)
	_, err := generate(m.folder)
	if err == nil || !maps.Equal(before, filesIn(m.T, m.folder)) {
		m.Fatalf("the error is %v, or a file has changed", err)
	}
	return err.Error()
}

// try runs the go command. At GOAMD64=v1, Go fuses nothing.
func (m module) try(env []string, args ...string) (output string, err error) {
	command := exec.Command("go", args...)
	command.Dir, command.Env = m.folder, append(append(os.Environ(), "GOAMD64=v1"), env...)
	text, err := command.CombinedOutput()
	return string(text), err
}

func (m module) run(env []string, args ...string) string {
	m.Helper()
	output, err := m.try(env, args...)
	if err != nil {
		m.Fatalf("%v go %v: %v\n%s", env, args, err, output)
	}
	return output
}

// emulateNEON also tests the module under qemu, if DEVMATH_TEST_EVERYWHERE is set.
func (m module) emulateNEON(args ...string) {
	if everywhere() && runtime.GOARCH != "arm64" {
		m.run([]string{"GOARCH=arm64", "CGO_ENABLED=0"}, append([]string{"test", "-vet=off", "-exec", "qemu-aarch64"}, args...)...)
	}
}

// everywhere reports whether to build for other machines, which at first takes minutes.
func everywhere() bool { return os.Getenv("DEVMATH_TEST_EVERYWHERE") != "" }
