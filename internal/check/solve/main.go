// Solve brings internal/fit/results.txt and results.bin up to date. It solves the recipes that
// the text lacks, and drops those that no definition uses. Run it from the root of the module.
//
// Only a new recipe needs MPFR.
package main

import (
	"errors"
	"log"
	"os"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/fit"
)

func main() {
	traceAll := func() {
		for _, f := range defs.All() {
			f.Instances()
		}
	}
	const textFile, packedFile = "internal/fit/results.txt", "internal/fit/results.bin"
	old, err := os.ReadFile(textFile)
	if err != nil {
		log.Fatal(err)
	}
	text, packed := fit.Record(string(old), traceAll, solve)
	if err := errors.Join(os.WriteFile(textFile, text, 0o666), os.WriteFile(packedFile, packed, 0o666)); err != nil {
		log.Fatal(err)
	}
}
