// Package standard holds a drop-in to the package that it replaces, as the installed Go has it.
package standard

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// dropIns turns the import path of a standard package into that of ours.
const dropIns = "github.com/devmath-go/devmath/"

// goTool returns the output of a go command that must succeed.
func goTool(t *testing.T, args ...string) string {
	cmd := exec.Command("go", args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// CompareAPI fails unless the standard package and its drop-in export the same names, types and values.
func CompareAPI(t *testing.T, path string) {
	theirs, ours := exports(t, path), exports(t, dropIns+path)
	if len(theirs) == 0 {
		t.Error(path, "exports nothing")
	}
	for _, e := range theirs {
		if !slices.Contains(ours, e) {
			t.Error("the drop-in lacks", e)
		}
	}
	for _, e := range ours {
		if !slices.Contains(theirs, e) {
			t.Error("only the drop-in has", e)
		}
	}
}

func exports(t *testing.T, path string) (declarations []string) {
	compiled := goTool(t, "list", "-export", "-f", "{{.Export}}", path)
	open := func(string) (io.ReadCloser, error) { return os.Open(compiled) }
	pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		text := types.ObjectString(object, types.RelativeTo(pkg))
		if c, ok := object.(*types.Const); ok {
			text += " = " + c.Val().ExactString()
		}
		if object.Exported() {
			declarations = append(declarations, text)
		}
	}
	return declarations
}
