package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/devmath-go/devmath/internal/check/mpfr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/vecmath"
)

const suiteFolder = "internal/check/suite"

func updateReferences() error {
	wanted := map[string]bool{}
	for _, k := range suite.Elementwise() {
		path, text := filepath.Join(suiteFolder, k.ReferenceFile()), []byte(k.ReferenceHeader())
		wanted[path] = true
		if old, _ := os.ReadFile(path); bytes.HasPrefix(old, text) {
			continue
		}
		mpfr.Require()
		for _, r := range withMPFR.references(k) {
			text = fmt.Appendln(text, r)
		}
		if err := os.WriteFile(path, text, 0o666); err != nil {
			return err
		}
	}
	paths, err := filepath.Glob(suiteFolder + "/testdata/reference/*")
	for _, path := range paths {
		if !wanted[path] {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

// updateDigests records new digests. It changes one only under a higher revision than recorded it.
func updateDigests() error {
	path := filepath.Join(suiteFolder, suite.DigestFile)
	old, err := suite.ReadDigests(path)
	if err != nil {
		return err
	}
	digests := map[string]suite.Recorded{}
	for _, k := range suite.All() {
		digest := suite.Digest(k.Run(k.Vector, k.DigestCases()))
		switch digests[k.Name] = old[k.Name]; {
		case old[k.Name].Digest == digest:
		case old[k.Name].Revision < vecmath.Revision:
			digests[k.Name] = suite.Recorded{Digest: digest, Revision: vecmath.Revision}
		default:
			err = errors.Join(err, fmt.Errorf("%s returns other bits than before: raise vecmath.Revision and name it in the changelog, "+
				"or if those bits were never released, delete its line from %s", k.Name, path))
		}
	}
	return errors.Join(err, suite.WriteDigests(path, digests))
}
