package vector

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestPassesAreListed(t *testing.T) {
	list, err := os.ReadFile("passes.go")
	if err != nil {
		t.Fatal(err)
	}
	// A pass gives its name to one of these functions.
	naming := regexp.MustCompile(`(?:\.Rewrite\(|\.After\(|(?:Dump|newSchedule)\(.*, )"([a-z-]+)"[,)]`)
	found := 0
	err = filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, match := range naming.FindAllStringSubmatch(string(source), -1) {
			found++
			if !strings.Contains(string(list), "//\t"+match[1]+" ") {
				t.Errorf("passes.go lacks the pass %s, of %s", match[1], path)
			}
		}
		return err
	})
	if err != nil || found == 0 {
		t.Fatalf("found %d passes: %v", found, err)
	}
}
