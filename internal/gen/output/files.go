// Package output has what the generator of the catalog and devmathgen share: files, and the tables in them.
package output

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
)

// Files maps paths from some root to their contents.
type Files map[string][]byte

// Write brings the files under root up to date, and removes the generated ones that are no longer wanted.
// It changes nothing if it would have to replace a file that was not generated.
func (f Files) Write(root string, isGenerated func(text []byte) bool) error {
	outdated, err := f.Outdated(root, isGenerated)
	if err != nil {
		return err
	}
	for _, path := range outdated {
		if text, _ := os.ReadFile(filepath.Join(root, path)); len(text) > 0 && !isGenerated(text) {
			return fmt.Errorf("%s is in the way, and lacks the first line of a generated file: rename or remove it", path)
		}
	}
	for _, path := range outdated {
		if text, wanted := f[path]; wanted {
			err = os.WriteFile(filepath.Join(root, path), text, 0o666)
		} else {
			err = os.Remove(filepath.Join(root, path))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Outdated returns the files under root that differ, are missing, or are no longer generated.
func (f Files) Outdated(root string, isGenerated func(text []byte) bool) (paths []string, err error) {
	folders := map[string]bool{".": true}
	for path, want := range f {
		folders[filepath.Dir(path)] = true
		if got, _ := os.ReadFile(filepath.Join(root, path)); !bytes.Equal(got, want) {
			paths = append(paths, path)
		}
	}
	for folder := range folders {
		entries, err := os.ReadDir(filepath.Join(root, folder))
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			path := filepath.ToSlash(filepath.Join(folder, e.Name()))
			if extension := filepath.Ext(path); f[path] != nil || extension != ".go" && extension != ".s" {
				continue
			}
			if text, _ := os.ReadFile(filepath.Join(root, path)); isGenerated(text) {
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}
