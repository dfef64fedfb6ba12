package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/devmath-go/devmath/internal/check/mpfr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/vecmath"
)

const suiteFolder = "internal/check/suite"

// updateReferences brings each function's file up to date, and removes any other.
func updateReferences() error {
	folder := filepath.Join(suiteFolder, suite.ReferenceFolder)
	wanted := map[string]bool{}
	for _, f := range suite.ElementwiseFunctions() {
		wanted[suite.ReferenceFile(folder, f)] = true
		if err := completeReferences(folder, f); err != nil {
			return err
		}
	}
	paths, err := filepath.Glob(filepath.Join(folder, "*"))
	for _, path := range paths {
		if !wanted[path] {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

// completeReferences keeps the references that a function has, and needs MPFR only for those that it lacks.
func completeReferences(folder string, f *defs.Function) error {
	old, err := suite.ReadReferences(folder, f)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	all := map[string][]suite.Reference{}
	for _, k := range suite.Of(f) {
		all[k.Name] = old[k.Name]
		if all[k.Name] == nil {
			mpfr.Require()
			all[k.Name] = withMPFR.references(k)
		}
	}
	return suite.WriteReferences(folder, f, all)
}

// updateDigests records new digests. It changes one only under a higher revision than recorded it.
func updateDigests() error {
	path := filepath.Join(suiteFolder, suite.DigestFile)
	old, err := suite.ReadDigests(path)
	if err != nil {
		return err
	}
	digests := map[string]suite.Recorded{}
	record := func(name, digest string) {
		digests[name] = old[name]
		switch {
		case old[name].Digest == digest:
		case old[name].Revision < vecmath.Revision:
			digests[name] = suite.Recorded{Digest: digest, Revision: vecmath.Revision}
		default:
			err = errors.Join(err, fmt.Errorf("%s returns other bits than before: raise vecmath.Revision and name it in the changelog, "+
				"or if those bits were never released, delete its line from %s", name, path))
		}
	}
	for _, k := range suite.All() {
		record(k.Name, suite.Digest(k.Run(k.Vector, k.DigestCases())))
	}
	for _, s := range suite.Sequences() {
		record(s.Name(), s.Digest(s.Draw))
	}
	return errors.Join(err, suite.WriteDigests(path, digests))
}
