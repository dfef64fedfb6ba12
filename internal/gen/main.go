// Gen writes the kernels, the dispatch and the public wrappers from the definitions.
// Run it from the root of the module, with go generate.
//
// The list of what it writes is in generate.go. Go files come from the templates, each of which says
// in its first line what it is for, and assembly from package assembly. A function that is made of
// others is written from its graph in package formula: see tiled.go and reduction.go.
package main

import (
	"bytes"
	"log"
	"os"
	"path/filepath"
)

func main() {
	files, err := generate()
	if err == nil {
		err = write(files)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func write(files files) error {
	outdated, err := files.outdated(".")
	for _, path := range outdated {
		if text, wanted := files[path]; wanted {
			err = os.WriteFile(path, text, 0o666)
		} else {
			err = os.Remove(path)
		}
		if err != nil {
			break
		}
	}
	return err
}

// files maps paths from the root of the module to their contents.
type files map[string][]byte

// outdated returns the files under root that differ, are missing, or are no longer generated.
func (f files) outdated(root string) (paths []string, err error) {
	folders := map[string]bool{}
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
			if text, _ := os.ReadFile(filepath.Join(root, path)); f[path] == nil && bytes.HasPrefix(text, []byte(header)) {
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}
