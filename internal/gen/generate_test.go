package main

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/devmath-go/devmath/internal/gen/output"
)

var generated = sync.OnceValues(generate)

func TestUpToDate(t *testing.T) {
	files, err := generated()
	if err != nil {
		t.Fatal(err)
	}
	if stale, err := files.Outdated("../..", isGenerated); err != nil || stale != nil {
		t.Errorf("run go generate ./...: %v are stale (%v)", stale, err)
	}
}

func TestOutdated(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{"same": header, "edited": header + "x", "orphan.go": header, "handwritten.go": "x"} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	stale, err := output.Files{"same": []byte(header), "edited": []byte(header), "missing": []byte(header)}.Outdated(root, isGenerated)
	if slices.Sort(stale); err != nil || !slices.Equal(stale, []string{"edited", "missing", "orphan.go"}) {
		t.Errorf("stale: %v, %v", stale, err)
	}
}

func TestImportsFollowUse(t *testing.T) {
	const body = `
var text = "see math.Pi" // and unsafe.Pointer

func f(num struct{ X int }) int {
	return num.X + int(
		isa.Active)
}
`
	got, err := withImports([]byte("package p\n" + body))
	if want := "package p\n\nimport (\n\t\"" + module + "internal/kernels/isa\"\n)\n" + body; err != nil || string(got) != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}
