package standard

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// GoTests describes how to point the tests and examples of a standard package at its drop-in.
type GoTests struct {
	Path string // of the standard package
	// StandIns declares what the tests take from the package's unexported code, so that they compile.
	StandIns string
	// Unexported lists the tests of nothing but that code.
	Unexported []string
}

var packageClause = regexp.MustCompile(`(?m)^package \w+$`)

// Run reads the tests from GOROOT, and fails unless they all pass.
func (g GoTests) Run(t *testing.T) {
	skip := "^(" + strings.Join(g.Unexported, "|") + ")$"
	out := goTool(t, append([]string{"test", "-v", "-vet=off", "-skip", skip}, g.redirect(t)...)...)
	passed := strings.Count(out, "--- PASS")
	if t.Logf("%d tests and examples pass", passed); passed == 0 {
		t.Error(out)
	}
}

// redirect writes the tests to a temporary folder, as external tests of the drop-in, and returns the files.
func (g GoTests) redirect(t *testing.T) (files []string) {
	const clause = "package dropin_test\n"
	folder, ours := t.TempDir(), fmt.Sprintf("%q", dropIns+g.Path)
	write := func(name, text string) {
		files = append(files, filepath.Join(folder, name))
		if err := os.WriteFile(files[len(files)-1], []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	copyAll := func(field, imports string) {
		list := goTool(t, "list", "-f", "{{range ."+field+"}}{{$.Dir}}/{{.}}\n{{end}}", g.Path)
		for path := range strings.Lines(list) {
			path = strings.TrimSpace(path)
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if name := filepath.Base(path); !strings.HasPrefix(name, "export") {
				redirected := strings.ReplaceAll(string(text), fmt.Sprintf("%q", g.Path), ours)
				write(name, packageClause.ReplaceAllString(redirected, clause+imports))
			}
		}
	}
	dotImport := "import . " + ours + "\n"
	copyAll("XTestGoFiles", "")
	copyAll("TestGoFiles", dotImport)
	if g.StandIns != "" {
		write("standins_test.go", clause+dotImport+g.StandIns)
	}
	return files
}
