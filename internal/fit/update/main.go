// Update solves the recipes that internal/fit/results.txt lacks, and drops those that no definition uses.
package main

import (
	"log"
	"os"

	"github.com/devmath-go/devmath/internal/check/mpfr"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/fit"
)

func main() {
	traceAll := func() {
		for _, f := range defs.All() {
			f.Instances()
		}
	}
	if err := os.WriteFile("internal/fit/results.txt", fit.Update(traceAll, mpfr.Require), 0o666); err != nil {
		log.Fatal(err)
	}
}
